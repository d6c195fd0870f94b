// Time spent looking at a picture. The picture never leaves the page.

import { element } from "./dom.js";

const COLUMNS = 192;
const SPREAD_CELLS = 5.5; // About 1.5 degrees on a desk monitor, the size of a webcam's error.
const LONGEST_FRAME_S = 0.2;
const COLOURS = [[0, "#2c7bb600"], [0.2, "#2c9fb670"], [0.5, "#f5e642a8"], [0.75, "#f5912ac0"], [1, "#d7191cd0"]];

function colourTable() {
  const pen = new OffscreenCanvas(256, 1).getContext("2d");
  pen.fillStyle = pen.createLinearGradient(0, 0, 256, 0);
  for (const stop of COLOURS) pen.fillStyle.addColorStop(...stop);
  pen.fillRect(0, 0, 256, 1);
  return new Uint32Array(pen.getImageData(0, 0, 256, 1).data.buffer);
}

export class HeatMap {
  #colours = colourTable();
  #lastS = 0;

  /** `canvas` covers the screen, whose size is given in its own pixels. */
  constructor(canvas, picture, [width, height]) {
    Object.assign(canvas, { width, height });
    Object.assign(this, { canvas, picture, rows: Math.round((COLUMNS * height) / width) });
    this.dwellS = new Float32Array(COLUMNS * this.rows);
  }

  add({ face, time_s }) {
    const durationS = Math.min(time_s - this.#lastS, LONGEST_FRAME_S);
    this.#lastS = time_s;
    if (face?.screen_x_px == null) return;
    const cellPx = this.canvas.width / COLUMNS;
    const bell = (length, centrePx) =>
      Array.from({ length }, (_, cell) => Math.exp(-0.5 * ((cell + 0.5 - centrePx / cellPx) / SPREAD_CELLS) ** 2));
    const across = bell(COLUMNS, face.screen_x_px);
    bell(this.rows, face.screen_y_px).forEach((down, row) => {
      across.forEach((share, column) => (this.dwellS[row * COLUMNS + column] += durationS * down * share));
    });
  }

  draw(withHeat) {
    const { canvas, picture } = this;
    const pen = canvas.getContext("2d");
    const zoom = Math.min(canvas.width / picture.width, canvas.height / picture.height);
    const [width, height] = [zoom * picture.width, zoom * picture.height];
    pen.reset();
    pen.drawImage(picture, (canvas.width - width) / 2, (canvas.height - height) / 2, width, height);
    if (!withHeat) return;
    // The floor keeps the faint tail of looks beside the screen from being painted as a peak.
    const longestS = this.dwellS.reduce((most, value) => Math.max(most, value), LONGEST_FRAME_S);
    const pixels = Uint32Array.from(this.dwellS, (value) => this.#colours[Math.round((255 * value) / longestS)]);
    const heat = new OffscreenCanvas(COLUMNS, this.rows);
    heat.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(pixels.buffer), COLUMNS), 0, 0);
    pen.drawImage(heat, 0, 0, canvas.width, canvas.height);
  }

  save() {
    this.canvas.toBlob((png) => element("a", { href: URL.createObjectURL(png), download: "heat-map.png" }).click());
  }
}

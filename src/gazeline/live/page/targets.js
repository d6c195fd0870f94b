// Showing targets, and how well they were met.

import { nowS } from "./camera.js";
import { byId, element } from "./dom.js";

const [LOW, HIGH] = [0.1, 0.9];
const CORNERS = [[LOW, LOW], [HIGH, LOW], [HIGH, HIGH], [LOW, HIGH]];
const EDGES = [[0.5, LOW], [HIGH, 0.5], [0.5, HIGH], [LOW, 0.5]];
const INNER = [[0.3, 0.3], [0.7, 0.3], [0.7, 0.7], [0.3, 0.7]];
const RIM = CORNERS.flatMap((corner, index) => [corner, EDGES[index]]);

/** Places as shares of the screen's width and height. */
export const CENTRE = [0.5, 0.5];
export const CALIBRATION = { 5: [CENTRE, ...CORNERS], 9: [CENTRE, ...RIM], 13: [CENTRE, ...RIM, ...INNER] };
/** None of these is a calibration target, so the check is a fair one. */
export const VALIDATION = [[0.42, 0.58], [0.2, 0.22], [0.8, 0.2], [0.78, 0.8], [0.22, 0.78]];

const [READING_MS, TRAVEL_MS, DWELL_MS] = [2200, 350, 1600];

/** Show each place in turn. Gives when each was shown, or null if the user left the stage. */
export async function showTargets(places, left) {
  const target = byId("target");
  const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  const translateTo = ([x, y]) => `${100 * x}vw ${100 * y}vh`;
  const play = (keyframes, duration) => target.animate(keyframes, { duration, easing: "ease-in-out" }).finished;
  left.onabort = () => target.getAnimations().forEach((animation) => animation.finish());

  target.style.translate = translateTo(places[0]);
  target.hidden = false;
  byId("prompt").textContent = "Keep your eyes on the centre of the target. Esc cancels.";
  await play({}, READING_MS);
  byId("prompt").textContent = "";
  const shown = [];
  for (const place of places) {
    if (left.aborted) break;
    const from = target.style.translate;
    target.style.translate = translateTo(place);
    if (!calm) await play({ translate: [from, target.style.translate] }, TRAVEL_MS);
    if (left.aborted) break;
    const startS = nowS();
    // A shrinking target draws the eye to its centre.
    await play(calm ? {} : { scale: [1, 0.45] }, DWELL_MS);
    shown.push({ place, start_s: startS, end_s: nowS() });
  }
  return left.aborted ? null : shown;
}

/** Show accuracy and precision, and a map with a line from each target to where gaze landed. */
export function showScore(title, quality, { width_px: width, height_px: height }) {
  const { error_deg, error_mm, error_px, precision_rms_deg, targets } = quality;
  const figures = {
    Accuracy: `${error_deg.toFixed(1)}°`,
    "On the screen": `${Math.round(error_mm)} mm, ${Math.round(error_px)} px`,
    "Precision (RMS)": precision_rms_deg == null ? "unknown" : `${precision_rms_deg.toFixed(2)}°`,
  };
  byId("score").hidden = false;
  byId("score-title").textContent = title;
  byId("figures").replaceChildren(
    ...Object.entries(figures).flatMap(([name, value]) => [element("dt", { textContent: name }), element("dd", { textContent: value })]),
  );
  const map = byId("score-map");
  const shape = (tag, attributes) => {
    const node = document.createElementNS(map.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    return node;
  };
  map.setAttribute("viewBox", `0 0 ${width} ${height}`);
  map.replaceChildren(
    shape("rect", { width, height, rx: width / 50 }),
    ...targets.flatMap(({ x_px: x1, y_px: y1, gaze_x_px: x2, gaze_y_px: y2 }) => [
      shape("circle", { cx: x1, cy: y1, r: width / 45 }),
      shape("line", { x1, y1, x2, y2 }),
      shape("circle", { cx: x2, cy: y2, r: width / 90, class: "landed" }),
    ]),
  );
}

// The screen's real size, typed as a diagonal or as two sides, and remembered by the browser.

import { byId } from "./dom.js";

const MM_PER_INCH = 25.4;
const [diagonal, width, height] = ["diagonal", "width-mm", "height-mm"].map(byId);
const key = () => `screen-mm ${screen.width}x${screen.height}`;

/** Width and height in millimetres, or null until both are valid. */
export const screenSizeMm = () => (width.validity.valid && height.validity.valid ? [width.valueAsNumber, height.valueAsNumber] : null);

function showDiagonal() {
  diagonal.value = screenSizeMm() ? (Math.hypot(...screenSizeMm()) / MM_PER_INCH).toFixed(1) : "";
}

diagonal.oninput = () => {
  const mmPerPx = (diagonal.valueAsNumber * MM_PER_INCH) / Math.hypot(screen.width, screen.height);
  [width.value, height.value] = [screen.width, screen.height].map((sidePx) => Math.round(sidePx * mmPerPx) || "");
};
width.oninput = height.oninput = showDiagonal;
byId("step-screen").addEventListener("submit", () => localStorage.setItem(key(), JSON.stringify(screenSizeMm())));

[width.value, height.value] = JSON.parse(localStorage.getItem(key())) ?? ["", ""];
showDiagonal();

// The scenes that show gaze on the stage: the dot, and the heat map.

import { byId } from "./dom.js";
import { HeatMap } from "./heatmap.js";
import { onStage, stageSizePx } from "./stage.js";
import { pointOf } from "./subscribe.js";

const SETTLING_MS = 2000; // Some systems take a while to animate their way into full screen.

const [dot, toggle, save] = ["dot", "show-heat", "save-heat"].map(byId);
let sceneTakesGaze = null;

export const passToScene = (gaze) => sceneTakesGaze?.(gaze);

export function watchDot(calibratedScreen) {
  toggle.hidden = save.hidden = true;
  byId("prompt").textContent = "Look from mark to mark. Esc goes back.";
  return watch(calibratedScreen, (gaze) => {
    const point = pointOf(gaze);
    dot.classList.toggle("lost", !point || !gaze.face.on_screen);
    if (!point) return;
    const within = (value, most) => Math.min(Math.max(value, 0), most);
    dot.hidden = false;
    dot.style.translate = `${within(point.x, innerWidth)}px ${within(point.y, innerHeight)}px`;
  });
}

export function watchPicture(picture, calibratedScreen) {
  const map = new HeatMap(byId("picture"), picture, [calibratedScreen.width_px, calibratedScreen.height_px]);
  const show = (withHeat) => {
    map.draw(withHeat);
    save.disabled = !withHeat;
    toggle.textContent = withHeat ? "Keep looking" : "Show heat map";
  };
  toggle.onclick = () => show(save.disabled);
  save.onclick = () => map.save();
  byId("picture").hidden = toggle.hidden = save.hidden = false;
  show(false);
  // The map would draw the eye to itself, so gaze is counted only while it is out of sight.
  return watch(calibratedScreen, (gaze) => save.disabled && map.add(gaze));
}

/** Stay on the stage, passing it gaze, until the user leaves. */
async function watch({ width_px, height_px }, takeGaze) {
  const isCalibratedScreen = () => [width_px, height_px].every((px, axis) => Math.abs(stageSizePx()[axis] / px - 1) < 0.01);
  await onStage((left) => {
    sceneTakesGaze = takeGaze;
    byId("tools").hidden = false;
    return new Promise((resolve, reject) => {
      left.onabort = resolve;
      const problem = `The calibration is for another screen, of ${width_px}x${height_px} pixels. Calibrate again.`;
      setTimeout(() => isCalibratedScreen() || reject(new Error(problem)), SETTLING_MS);
    }).finally(() => (sceneTakesGaze = null));
  });
}

// The full-screen stage, on which a page pixel has a known place on the screen.

import { byId } from "./dom.js";

const stage = byId("stage");

/** The stage's size in the screen's own pixels. */
export const stageSizePx = () => [innerWidth, innerHeight].map((length) => Math.round(length * devicePixelRatio));

export const leaveStage = () => document.fullscreenElement && document.exitFullscreen();

/** Run `scene(left)` in full screen. `left` is a signal that fires when the user leaves it. */
export async function onStage(scene) {
  const opener = document.activeElement;
  const leaving = new AbortController();
  stage.hidden = false;
  try {
    await stage.requestFullscreen().catch(() => {
      throw new Error("The browser did not allow full screen. Please try once more.");
    });
    stage.onfullscreenchange = () => document.fullscreenElement || leaving.abort();
    byId("desk").inert = true;
    stage.focus();
    return await scene(leaving.signal);
  } finally {
    await leaveStage();
    for (const id of ["picture", "target", "dot", "tools", "stage"]) byId(id).hidden = true;
    byId("prompt").textContent = "";
    byId("desk").inert = false;
    opener.focus();
  }
}

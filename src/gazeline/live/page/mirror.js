// The camera's view, with arrows from the eyes, hints and the pace of tracking.

import { nowS } from "./camera.js";
import { byId, element, setText } from "./dom.js";

const marks = byId("marks");
let recent = [];
let refreshedS = 0;

export function showInMirror(gaze, hints) {
  recent.push(nowS() - gaze.time_s);
  const sinceS = nowS() - refreshedS;
  if (byId("stage").hidden) drawArrows(gaze);
  // Twice a second is as fast as text can be read.
  if (sinceS < 0.5) return;
  const delayMs = 1000 * recent.sort((a, b) => a - b)[recent.length >> 1];
  if (recent.length > 1) setText(byId("pace"), `${Math.round(recent.length / sinceS)} frames a second, ${Math.round(delayMs)} ms behind the camera`);
  byId("hints").replaceChildren(...hints.map(({ text, ok }) => element("li", { textContent: text, className: ok ? "" : "fix" })));
  setText(byId("advice"), hints.find(({ ok }) => !ok)?.text ?? "You are well placed");
  [recent, refreshedS] = [[], nowS()];
}

export function clearMirror() {
  marks.getContext("2d").reset();
  for (const id of ["hints", "pace", "advice"]) byId(id).replaceChildren();
}

function drawArrows({ face, width_px, height_px }) {
  if (marks.width !== width_px || marks.height !== height_px) Object.assign(marks, { width: width_px, height: height_px });
  const pen = marks.getContext("2d");
  pen.reset();
  if (face?.gaze_x == null) return;
  const eyes = [[face.left_eye_x_px, face.left_eye_y_px], [face.right_eye_x_px, face.right_eye_y_px]];
  const apartPx = Math.hypot(eyes[0][0] - eyes[1][0], eyes[0][1] - eyes[1][1]);
  Object.assign(pen, { strokeStyle: "#4fd1c5", fillStyle: "#4fd1c5", lineWidth: width_px / 240, lineCap: "round" });
  for (const [x, y] of eyes) {
    const tip = [x + 2 * apartPx * face.gaze_x, y + 2 * apartPx * face.gaze_y];
    pen.stroke(new Path2D(`M ${x} ${y} L ${tip.join(" ")}`));
    pen.beginPath();
    pen.arc(...tip, 1.6 * pen.lineWidth, 0, 2 * Math.PI);
    pen.fill();
  }
}

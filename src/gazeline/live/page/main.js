// The steps of the page, and what its buttons do.

import { framesOf, listCameras, openCamera } from "./camera.js";
import { addressOf, Connection } from "./connection.js";
import { byId, element, setText } from "./dom.js";
import { passToScene, watchDot, watchPicture } from "./explore.js";
import { clearMirror, showInMirror } from "./mirror.js";
import { screenSizeMm } from "./screen-size.js";
import { leaveStage, onStage, stageSizePx } from "./stage.js";
import { CALIBRATION, CENTRE, showScore, showTargets, VALIDATION } from "./targets.js";

const all = (selector) => document.querySelectorAll(selector);
// A message may begin with a file's name, which keeps its spelling.
const sentence = (text) => text.replace(/^(?!gazeline)[a-z](?=[a-z]* )/, (first) => first.toUpperCase()).replace(/[^.]$/, "$&.");

let state = { models: [], files: [], screen: null, recording: false };
let track = null;

const connection = new Connection({
  onState(newState) {
    state = newState;
    render();
  },
  onGaze(gaze, hints) {
    passToScene(gaze);
    if (track) showInMirror(gaze, hints);
    if (gaze.recorded_s == null) return;
    const clock = `${Math.floor(gaze.recorded_s / 60)}:${String(Math.floor(gaze.recorded_s % 60)).padStart(2, "0")}`;
    for (const button of all(".record")) setText(button, `Stop recording ${clock}`);
  },
  onProblem: showProblem,
  onClose(problem) {
    state.recording = false;
    stopCamera();
    showProblem(problem);
  },
});

function showProblem(text) {
  setText(byId("problem"), sentence(text));
  leaveStage();
}

/** A handler whose faults are shown to the user. */
const action = (work) => async (event) => {
  for (const id of ["problem", "news"]) setText(byId(id), "");
  try {
    await work(event);
  } catch (error) {
    showProblem(error.message);
  }
};

function render() {
  const calibrated = Boolean(state.screen);
  const done = { camera: track, screen: screenSizeMm(), calibrate: calibrated };
  for (const button of all("nav button")) {
    button.disabled = !track && button.dataset.step !== "camera";
    button.classList.toggle("done", Boolean(track && done[button.dataset.step]));
  }
  for (const button of all("[data-needs-profile]")) button.disabled = !calibrated;
  for (const button of all(".record")) {
    button.classList.toggle("recording", state.recording);
    setText(button, state.recording ? "Stop recording" : "Start recording");
  }
  for (const id of ["device", "model", "keep-video"]) byId(id).disabled = state.recording;
  for (const id of ["start-camera", "mirror-note"]) byId(id).hidden = Boolean(track);
  byId("start-camera").disabled = !connection.open;
  byId("camera-done").hidden = !track;
  byId("calibrate").classList.toggle("primary", !calibrated);
  byId("calibrate-done").classList.toggle("primary", calibrated);
  setText(byId("calibrate"), calibrated ? "Calibrate again" : "Calibrate");
  setText(byId("calibrate-done"), calibrated ? "Continue" : "Skip");
  if (!calibrated) byId("score").hidden = true;
  byId("model").replaceChildren(...state.models.map((name) => new Option(name, name, false, name === state.model)));
  setText(byId("folder"), state.folder ?? "");
  for (const name of state.files.slice(byId("files").children.length)) {
    const item = element("li");
    item.append(element("a", { textContent: name, href: addressOf(`files/${encodeURIComponent(name)}`), download: name }));
    byId("files").prepend(item);
  }
}

function goTo(step) {
  for (const button of all("nav button")) {
    const current = button.dataset.step === step;
    button.ariaCurrent = current ? "step" : null;
    byId(`step-${button.dataset.step}`).hidden = !current;
  }
  render();
  byId(`${step}-title`).focus();
}

async function startCamera() {
  stopCamera();
  const stream = (byId("video").srcObject = await openCamera(byId("device").value, state.camera));
  const own = (track = stream.getVideoTracks()[0]);
  own.onended = action(cameraLost);
  const cameras = await listCameras();
  const isOwn = (id) => id === own.getSettings().deviceId;
  byId("device").replaceChildren(...cameras.map(({ label, deviceId }) => new Option(label, deviceId, false, isOwn(deviceId))));
  render();
  byId("camera-done").focus();
  try {
    for await (const frame of framesOf(own, byId("video"))) connection.sendFrame(frame);
  } catch (error) {
    if (track === own) stopCamera();
    throw error;
  }
}

function stopCamera() {
  track?.stop();
  track = byId("video").srcObject = null;
  clearMirror();
  goTo("camera");
}

async function cameraLost() {
  const wasRecording = state.recording;
  stopCamera();
  await connection.ask("stop_recording");
  throw new Error(`The camera has stopped.${wasRecording ? " The recording is saved." : ""} Connect it, and start it again.`);
}

/** Show targets, and send them as a command. Gives the answer, or undefined if the user left. */
async function runTargets(places, command, details) {
  const round = await onStage(async (left) => ({ targets: await showTargets(places, left), screen_px: stageSizePx() }));
  return round.targets ? connection.ask(command, { ...round, ...details }) : undefined;
}

for (const button of all("nav button")) button.onclick = () => goTo(button.dataset.step);
byId("camera-done").onclick = () => goTo(state.screen ? "calibrate" : "screen");
byId("calibrate-done").onclick = () => goTo("explore");
byId("step-screen").onsubmit = (event) => {
  event.preventDefault();
  goTo("calibrate");
};
byId("start-camera").onclick = action(startCamera);
byId("device").onchange = action(async () => {
  await connection.ask("forget_profile");
  await startCamera();
});
byId("model").onchange = action(({ target }) => connection.ask("choose_model", { name: target.value }));
byId("calibrate").onclick = action(async () => {
  if (!screenSizeMm()) {
    goTo("screen");
    throw new Error("Calibration needs the size of the screen.");
  }
  const quality = await runTargets(CALIBRATION[byId("target-count").value], "calibrate", { screen_mm: screenSizeMm() });
  if (quality) showScore("Calibrated, with this expected error", quality, state.screen);
});
byId("validate").onclick = action(async () => {
  const quality = await runTargets(VALIDATION, "validate");
  if (quality) showScore("Checked on new targets", quality, state.screen);
});
byId("drift").onclick = action(async () => {
  if ((await runTargets([CENTRE], "correct_drift")) !== undefined) setText(byId("news"), "The dot is centred again.");
});
byId("show-dot").onclick = action(() => watchDot(state.screen));
byId("pick-picture").onclick = () => byId("picture-file").click();
byId("picture-file").onchange = action(async ({ target }) => {
  const [file] = target.files;
  target.value = "";
  const picture = await createImageBitmap(file).catch(() => {
    throw new Error(`The browser cannot show ${file.name}. Try a JPEG or a PNG.`);
  });
  // Full screen needs a fresh click, and choosing a file takes longer than one lasts.
  Object.assign(byId("show-picture"), { hidden: false, textContent: `Look at ${file.name}` });
  byId("show-picture").onclick = action(() => watchPicture(picture, state.screen));
  byId("show-picture").focus();
});
byId("leave").onclick = leaveStage;
for (const button of all(".record")) {
  button.onclick = action(() =>
    state.recording ? connection.ask("stop_recording") : connection.ask("start_recording", { video: byId("keep-video").checked }),
  );
}
byId("gaze-address").textContent = addressOf("gaze", "ws");
goTo("camera");

// The camera's frames, each with its capture time.

const CAUSES = {
  NotAllowedError: "The browser blocks the camera. Allow it at the left of the address bar, then try again.",
  NotFoundError: "No camera was found. Plug one in, then try again.",
  OverconstrainedError: "That camera is gone. Choose another.",
  NotReadableError: "Another program is using the camera. Close it, then try again.",
};

let originS = performance.timeOrigin / 1000;

/** Seconds since 1970, on a steady clock. That clock can stop while the computer sleeps, and is then set again. */
export function nowS(steadyS = performance.now() / 1000) {
  const behindS = (Date.now() - performance.now()) / 1000 - originS;
  if (behindS > 1) originS += behindS;
  return originS + steadyS;
}

export async function listCameras() {
  return (await navigator.mediaDevices.enumerateDevices()).filter(({ kind }) => kind === "videoinput");
}

/** Open the chosen camera, or else the last one, since a calibration holds for one camera only. */
export async function openCamera(deviceId, intrinsics) {
  const video = {
    deviceId: deviceId ? { exact: deviceId } : (localStorage.getItem("camera") ?? undefined),
    width: intrinsics?.width_px ?? 1280,
    height: intrinsics?.height_px ?? 720,
    frameRate: 30,
    resizeMode: "none",
  };
  try {
    const stream = await navigator.mediaDevices.getUserMedia({ video });
    localStorage.setItem("camera", stream.getVideoTracks()[0].getSettings().deviceId);
    return stream;
  } catch (error) {
    throw new Error(CAUSES[error.name] ?? `The camera did not start: ${error.message}`);
  }
}

/** Yield `{picture, timeS}` until the track ends. Whoever takes a picture closes it. */
export async function* framesOf(track, video) {
  let offsetS = Infinity;
  for await (const [picture, cameraS] of window.MediaStreamTrackProcessor ? fromTrack(track) : fromVideo(track, video)) {
    // The frame that got here soonest ties the camera's clock to ours best.
    offsetS = Math.min(offsetS, performance.now() / 1000 - cameraS);
    yield { picture, timeS: nowS(cameraS + offsetS) };
  }
}

// Where a browser offers this, frames come sooner, and keep coming while another tab is in front.
async function* fromTrack(track) {
  for await (const frame of new MediaStreamTrackProcessor({ track, maxBufferSize: 1 }).readable) {
    yield [frame, frame.timestamp / 1e6];
  }
}

async function* fromVideo(track, video) {
  for (;;) {
    const shown = await new Promise((resolve) => video.requestVideoFrameCallback((_, about) => resolve(about)));
    if (track.readyState !== "live") return;
    // A frame that cannot be read is passed over. In Chromium the first is often one.
    const picture = await createImageBitmap(video).catch(() => null);
    if (picture) yield [picture, (shown.captureTime ?? shown.presentationTime) / 1000];
  }
}

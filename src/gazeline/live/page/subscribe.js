// Gaze for any page: see docs/live.md.

/** Where a point of the screen lies in this window, in CSS pixels. Exact in full screen, close otherwise. */
export function inWindow(xPx, yPx, [widthPx, heightPx]) {
  if (document.fullscreenElement) return { x: (xPx / widthPx) * innerWidth, y: (yPx / heightPx) * innerHeight };
  const border = (outerWidth - innerWidth) / 2;
  const monitorLeft = screen.left ?? screen.availLeft ?? 0;
  return {
    x: (xPx / widthPx) * screen.width - (screenX - monitorLeft + border),
    y: (yPx / heightPx) * screen.height - (screenY - (screen.top ?? 0) + outerHeight - innerHeight - border),
  };
}

/** The smoothed point of regard in this window, or null where there is none. */
export function pointOf({ face, screen_px }) {
  if (face?.smooth_screen_x_px == null) return null;
  return inWindow(face.smooth_screen_x_px, face.smooth_screen_y_px, screen_px);
}

/** Call `onGaze(point, message)` for every frame. Returns the WebSocket; close it to stop. */
export function subscribe(address, onGaze) {
  const socket = new WebSocket(address);
  socket.addEventListener("message", ({ data }) => {
    const message = JSON.parse(data);
    onGaze(pointOf(message), message);
  });
  return socket;
}

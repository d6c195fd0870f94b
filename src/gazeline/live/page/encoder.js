// A worker that turns frames into JPEG. On the page's own thread, browsers put that off until they are idle.

const canvas = new OffscreenCanvas(1, 1);
const context = canvas.getContext("2d", { alpha: false, willReadFrequently: true });

async function encode(picture) {
  const width = picture.displayWidth ?? picture.width;
  const height = picture.displayHeight ?? picture.height;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  context.drawImage(picture, 0, 0);
  return (await canvas.convertToBlob({ type: "image/jpeg", quality: 0.92 })).arrayBuffer();
}

onmessage = async ({ data: { picture, timeS } }) => {
  // A frame that fails goes out empty, so that it is answered and the user hears of it.
  const jpeg = await encode(picture).catch(() => new ArrayBuffer(0));
  picture.close();
  const message = new Uint8Array(8 + jpeg.byteLength);
  new DataView(message.buffer).setFloat64(0, timeS, true);
  message.set(new Uint8Array(jpeg), 8);
  postMessage(message, [message.buffer]);
};

// A fake camera that plays a rendered person who looks where the page's target is.
// `window.looks` holds [x, y, JPEG as base 64], with x and y as shares of the screen.

navigator.mediaDevices.getUserMedia = async () => {
  const decode = (jpeg) => createImageBitmap(new Blob([Uint8Array.from(atob(jpeg), (letter) => letter.charCodeAt(0))]));
  const looks = await Promise.all(window.looks.map(async ([x, y, jpeg]) => ({ x, y, picture: await decode(jpeg) })));
  const canvas = Object.assign(document.createElement("canvas"), { width: looks[0].picture.width, height: looks[0].picture.height });
  setInterval(() => {
    const box = document.getElementById("target").getBoundingClientRect();
    const onTarget = [(box.x + box.width / 2) / innerWidth, (box.y + box.height / 2) / innerHeight];
    const [x, y] = box.width ? onTarget : (window.lookAt ?? [0.5, 0.5]);
    const distance = (look) => Math.hypot(look.x - x, look.y - y);
    const nearest = looks.reduce((best, look) => (distance(look) < distance(best) ? look : best));
    canvas.getContext("2d").drawImage(nearest.picture, 0, 0);
  }, 50);
  return canvas.captureStream();
};

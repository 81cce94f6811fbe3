// A worker that makes JPEGs. On the page itself Chrome encodes only in idle time, of which a filming phone has little.

const QUALITY = 0.75;
const canvas = new OffscreenCanvas(1, 1);

onmessage = async ({ data: { picture, width, height, t } }) => {
  let jpeg;
  try {
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    canvas.getContext("2d").drawImage(picture, 0, 0, width, height);
    jpeg = await canvas.convertToBlob({ type: "image/jpeg", quality: QUALITY });
  } finally {
    picture.close();
    // The page counts the pictures under way, so it must hear of one that failed too.
    postMessage({ jpeg, t });
  }
};

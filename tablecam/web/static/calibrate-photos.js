// Sends photos to be learned from. One that is above the server's limit is first made smaller here.

const LONGEST_SIDE = 2600; // pixels: the server reads no more
const QUALITIES = [0.9, 0.75, 0.55];

/** The page's new state. Throws an Error whose message says what is wrong with the photo. */
export async function sendPhoto(file, limit) {
  const body = file.size <= limit ? file : await smaller(file, limit);
  const response = await fetch(`/api/calibrate/photo?name=${encodeURIComponent(file.name)}`, { method: "POST", body }).catch(() => {
    throw new Error(`${file.name} could not be sent. Add it again.`);
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.detail);
  return answer;
}

async function smaller(file, limit) {
  const picture = await createImageBitmap(file).catch(() => null);
  if (picture) {
    const scale = Math.min(1, LONGEST_SIDE / Math.max(picture.width, picture.height));
    const canvas = document.createElement("canvas");
    [canvas.width, canvas.height] = [picture.width, picture.height].map((side) => Math.round(side * scale));
    const pen = Object.assign(canvas.getContext("2d"), { imageSmoothingQuality: "high" });
    pen.drawImage(picture, 0, 0, canvas.width, canvas.height);
    picture.close();
    for (const quality of QUALITIES) {
      const jpeg = await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", quality));
      if (jpeg && jpeg.size <= limit) return jpeg;
    }
  }
  throw new Error(
    `${file.name} is over the limit of ${limit / 1e6} MB, and this browser cannot make it smaller. ` +
      "Save it as a JPEG, or give it to tablecam calibrate in a terminal.",
  );
}

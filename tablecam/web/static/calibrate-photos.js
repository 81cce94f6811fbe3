// Sends photos to be learned from. One that is above the server's limit is first made smaller here.
// Until it is sent, each waits in the browser's own store, where a reload does not lose it.

import { _ } from "./language.js";

const LONGEST_SIDE = 2600; // pixels: the server reads no more
const QUALITIES = [0.9, 0.75, 0.55];

const done = (request) =>
  new Promise((resolve, reject) => Object.assign(request, { onsuccess: () => resolve(request.result), onerror: reject }));
const opening = indexedDB.open("tablecam-photos");
opening.onupgradeneeded = () => opening.result.createObjectStore("waiting", { keyPath: "key" });
const database = done(opening);

/** Where the store is refused or full, the photos are still sent, from memory. */
async function stored(use) {
  try {
    return await done(use((await database).transaction("waiting", "readwrite").objectStore("waiting")));
  } catch {
    return undefined;
  }
}

/** The photos that are still to be sent, each for the calibration that it was chosen for. */
export const waiting = (await stored((store) => store.getAll())) ?? [];
let nextKey = Date.now();

export async function keep(files, calibration) {
  const photos = files.map((file) => ({ key: nextKey++, file, calibration }));
  await Promise.all(photos.map((photo) => stored((store) => store.put(photo))));
  waiting.push(...photos);
}

export function forget(photo) {
  waiting.splice(waiting.indexOf(photo), 1);
  return stored((store) => store.delete(photo.key));
}

/** The page's new state, or null if tablecam could not be reached. An Error says what is wrong with the photo. */
export async function sendPhoto({ file, calibration }, limit) {
  const body = file.size <= limit ? file : await smaller(file, limit);
  const address = `/api/calibrate/photo?${new URLSearchParams({ draft: calibration, name: file.name })}`;
  const bytes = await body.arrayBuffer().catch(() => {
    throw new Error(_("{name} could not be sent. Add it again.", { name: file.name }));
  });
  const response = await fetch(address, { method: "POST", body: bytes }).catch(() => null);
  if (!response) return null;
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
    _("{name} is over the limit of {n} MB, and this browser cannot make it smaller. Save it as a JPEG.", {
      name: file.name,
      n: limit / 1e6,
    }),
  );
}

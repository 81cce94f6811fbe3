// A moving picture, fetched one JPEG at a time so that it never falls behind.

const INTERVAL = 100; // milliseconds
const PATIENCE = 3000;

/** Keep `image` showing `path` whenever `wanted()`. It is hidden while the server has no picture. */
export async function follow(image, path, wanted) {
  for (;;) {
    const pause = new Promise((resolve) => setTimeout(resolve, INTERVAL));
    if (wanted() && !document.hidden) {
      // A server that has gone is announced elsewhere.
      await refresh(image, path).catch(() => {});
    }
    await pause;
  }
}

async function refresh(image, path) {
  const response = await fetch(path, { signal: AbortSignal.timeout(PATIENCE) });
  if (response.status === 204) image.hidden = true;
  if (response.status !== 200) return;
  const old = image.src;
  image.src = URL.createObjectURL(await response.blob());
  await image.decode().finally(() => URL.revokeObjectURL(old));
  image.hidden = false;
}

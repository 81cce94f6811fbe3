// Keeps the screen on, since nobody touches the laptop or the phone during a game.

let lock;

export const isAwake = () => lock?.released === false;

export async function stayAwake() {
  if (isAwake() || document.hidden) return;
  lock = await navigator.wakeLock?.request("screen").catch(() => undefined);
}

// A hidden page loses its lock, and Safari grants the first one only during a tap or a key press.
for (const event of ["visibilitychange", "click", "keydown"]) document.addEventListener(event, stayAwake);

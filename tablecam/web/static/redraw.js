// Keeping a page that the server draws up to date.

let latest = 0;

/** Fetches this page again, and replaces each `data-part` that has changed. The others keep their focus. */
export async function redraw() {
  const turn = ++latest;
  const text = await fetch(location.href).then((response) => response.ok && response.text()).catch(() => null);
  if (!text || turn !== latest) return;
  for (const part of new DOMParser().parseFromString(text, "text/html").querySelectorAll("[data-part]")) {
    const shown = document.getElementById(part.id);
    if (!shown.isEqualNode(part)) shown.replaceWith(part);
  }
}

// Large words that are set smaller where they would be cut, or broken in the middle.

const SMALLEST = 11; // pixels. A word that is too long even then is broken.
const STEP = 0.92;

const fitted = new Map();
addEventListener("resize", () => fitted.forEach((selector, container) => fitWords(container, selector)));

/** Call it whenever `container` has been drawn or shown. */
export function fitWords(container, selector) {
  fitted.set(container, selector);
  for (const element of container.querySelectorAll(selector)) {
    Object.assign(element.style, { fontSize: "", overflowWrap: "normal" });
    let size = parseFloat(getComputedStyle(element).fontSize);
    while (element.scrollWidth > element.clientWidth && (size *= STEP) >= SMALLEST) element.style.fontSize = `${size}px`;
    element.style.overflowWrap = "anywhere";
  }
}

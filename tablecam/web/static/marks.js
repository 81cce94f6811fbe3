// Outlines of the piles, and each name at its seat, over a picture. Both can be dragged, or moved by arrow keys.

import { draw, el, svg } from "./dom.js";
import { _, pgettext } from "./language.js";

const EDGES = { top: [0.5, 0], bottom: [0.5, 1], left: [0, 0.5], right: [1, 0.5] };
const SEATS = { top: pgettext("an edge of the picture", "top"), bottom: pgettext("an edge of the picture", "bottom"), left: pgettext("an edge of the picture", "left"), right: pgettext("an edge of the picture", "right") };
const ARROWS = { ArrowUp: "top", ArrowDown: "bottom", ArrowLeft: "left", ArrowRight: "right" };
const KEY_STEP = 0.02;
const LEAST_DRAG = 5; // pixels; anything less is a tap

/**
 * `element` wraps the picture exactly. `send` gets `{piles}`, the centre of every pile in fractions of the picture,
 * or `{seats}`, the new seat of each player in the order given to `show`.
 */
export class MarksOverlay {
  #layer = el("div", { class: "marks" });
  #send;
  #dragging = false;

  constructor(element, send) {
    this.#send = send;
    element.classList.add("marked");
    element.append(this.#layer);
  }

  /** Until `pileCount` piles are found, handles wait in a row in the middle, to be dragged onto them. */
  show(view, players, pileCount = view.piles.length) {
    if (this.#dragging) return;
    const found = view.piles.length >= pileCount;
    const waiting = Array.from({ length: pileCount }, (_each, pile) => [0.5 + 0.14 * (pile - (pileCount - 1) / 2), 0.5]);
    const centres = found ? view.piles.map(centre) : view.marked?.length ? view.marked : waiting;
    draw(this.#layer, [view.piles, view.side_piles, centres, players], () => [
      svg(
        "svg",
        { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": "true" },
        view.piles.map((outline) => svg("polygon", { points: outline.join(" ") })),
        view.side_piles.map((outline) => svg("polygon", { class: "side", points: outline.join(" ") })),
      ),
      centres.map((_each, pile) => this.#pile(centres, pile, found)),
      players.map((_each, index) => this.#seat(players, index)),
    ]);
  }

  #pile(centres, pile, found) {
    const label = _("Pile {n}. Drag it, or move it with the arrow keys.", { n: pile + 1 });
    const kind = `pile-mark ${found ? "" : "waiting"}`;
    const handle = el("button", { type: "button", class: kind, "data-key": `pile${pile}`, "aria-label": label }, pile + 1);
    const move = (point) => {
      centres[pile] = point.map(clamp);
      place(handle, centres[pile]);
      this.#send({ piles: centres });
    };
    place(handle, centres[pile]);
    this.#movable(handle, move, (edge) => move(centres[pile].map((at, axis) => at + (EDGES[edge][axis] - 0.5) * 2 * KEY_STEP)));
    return handle;
  }

  #seat(players, index) {
    const { seat, name } = players[index];
    const label = _("The seat of {name}: {seat}. Drag the name, or press an arrow key, to choose another edge.", { name, seat: SEATS[seat] });
    const attributes = { type: "button", class: `seat-mark ${seat}`, "data-key": `seat${index}`, "aria-label": label };
    const handle = el("button", attributes, el("bdi", {}, name));
    const sit = (edge) => {
      place(handle, EDGES[seat]);
      if (edge === seat) return;
      this.#send({ seats: players.map((other) => (other.seat === seat ? edge : other.seat === edge ? seat : other.seat)) });
    };
    place(handle, EDGES[seat]);
    this.#movable(handle, (point) => sit(nearestEdge(point)), sit);
    return handle;
  }

  #movable(handle, drop, arrow) {
    let start;
    const at = (event) => {
      const box = this.#layer.getBoundingClientRect();
      return [clamp((event.clientX - box.left) / box.width), clamp((event.clientY - box.top) / box.height)];
    };
    handle.addEventListener("pointerdown", (event) => {
      handle.setPointerCapture(event.pointerId);
      [this.#dragging, start] = [true, event];
    });
    handle.addEventListener("pointermove", (event) => {
      if (!start || Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) < LEAST_DRAG) return;
      handle.classList.add("dragged");
      place(handle, at(event));
    });
    handle.addEventListener("pointerup", (event) => handle.classList.contains("dragged") && drop(at(event)));
    handle.addEventListener("lostpointercapture", () => {
      handle.classList.remove("dragged");
      [this.#dragging, start] = [false, undefined];
    });
    handle.addEventListener("keydown", (event) => {
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      arrow(ARROWS[event.key]);
    });
  }
}

const clamp = (fraction) => Math.min(1, Math.max(0, fraction));
const centre = (outline) => [0, 1].map((axis) => clamp(outline.reduce((sum, at) => sum + at[axis], 0) / outline.length));

function place(handle, [x, y]) {
  handle.style.left = `${x * 100}%`;
  handle.style.top = `${y * 100}%`;
}

function nearestEdge([x, y]) {
  if (Math.abs(x - 0.5) > Math.abs(y - 0.5)) return x < 0.5 ? "left" : "right";
  return y < 0.5 ? "top" : "bottom";
}

// A deck laid out by suit: as the sheet of what has been shown, and as the dialog in which a card is named.

import { RANKS, SUITS, cardName, isRed, rankSign } from "./cards.js";
import { Sheet, button, draw, el, icon } from "./dom.js";

const WORDS = { JOKER: "Joker", BACK: "Back" };
const PLACES = Object.keys(SUITS).flatMap((suit, row) => [...RANKS.map((rank) => rank + suit), Object.keys(WORDS)[row]]);

export const nameOf = (code) => (code === "BACK" ? "back" : cardName(code));
const pictureOf = (id) => `/api/calibrate/pictures/${id}`;
export const specimen = (id) => el("img", { class: "specimen", src: pictureOf(id), alt: "The card, as it was seen" });

export function sign(code) {
  if (WORDS[code]) return el("span", { class: "sign word" }, WORDS[code]);
  const attributes = { class: `sign ${isRed(code[1]) ? "red" : ""}`, role: "img", "aria-label": nameOf(code) };
  return el("span", attributes, rankSign(code[0]), icon(code[1]));
}

export function cardButton(code, onclick, attributes = {}) {
  return el("button", { type: "button", onclick, "aria-label": nameOf(code), ...attributes }, sign(code));
}

/** Each place is drawn by itself, so that a new card does not make the others load again. */
export function showSheet(element, sheet, rename) {
  if (!element.children.length) element.append(...PLACES.map(() => el("div", { class: "place" })));
  PLACES.forEach((code, at) => {
    const card = sheet[code];
    draw(element.children[at], [card, Boolean(rename)], () => {
      if (!card) return code && el("div", {}, sign(code));
      const filled = cardButton(code, () => rename(card.id, code), { class: "filled", disabled: !rename || card.stored });
      filled.prepend(el("img", { src: pictureOf(card.id), alt: "" }));
      return filled;
    });
  });
}

const dialog = new Sheet("naming-card");

/** `answer` gets a code, or null to leave the card out. */
export function askName(id, current, answer) {
  const choose = (code) => () => {
    dialog.close();
    answer(code);
  };
  const choice = (code) => (code ? cardButton(code, choose(code), { "aria-pressed": String(code === current) }) : el("span"));
  dialog.open(
    "Which card is this?",
    specimen(id),
    el("div", { class: "deck-grid" }, PLACES.map(choice)),
    el("footer", {}, button("Leave it out", choose(null), { class: "danger" })),
  );
}

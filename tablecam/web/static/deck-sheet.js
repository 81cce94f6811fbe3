// A deck laid out by suit: as the sheet of what has been shown, and as the dialog in which a card is named.

import { RANKS, SUITS, cardName, isRed, rankSign } from "./cards.js";
import { Sheet, button, draw, el, icon } from "./dom.js";
import { _, ngettext, pgettext } from "./language.js";

const WORDS = { JOKER: _("Joker"), BACK: pgettext("of a card", "Back") };
const PLACES = Object.keys(SUITS).flatMap((suit, row) => [...RANKS.map((rank) => rank + suit), Object.keys(WORDS)[row]]);

export const nameOf = (code) => (code === "BACK" ? pgettext("of a card", "back") : cardName(code));
export const specimen = (src) => el("img", { class: "specimen", src, alt: _("The card, as it was seen") });
export const outOf52 = (n) => ngettext("{n} of 52 cards", "{n} of 52 cards", n);

export function sign(code) {
  if (WORDS[code]) return el("span", { class: "sign word" }, WORDS[code]);
  const attributes = { class: `sign ${isRed(code[1]) ? "red" : ""}`, role: "img", "aria-label": nameOf(code) };
  return el("span", attributes, rankSign(code[0]), icon(code[1]));
}

export function cardButton(code, onclick, attributes = {}) {
  return el("button", { type: "button", onclick, "aria-label": nameOf(code), ...attributes }, sign(code));
}

/** `sheet` has a `picture` for each code. Each place is drawn by itself, so that one card does not make all load again. */
export function showSheet(element, sheet, tap) {
  if (!element.children.length) element.append(...PLACES.map(() => el("div", { class: "place" })));
  PLACES.forEach((code, at) => {
    const card = sheet[code];
    draw(element.children[at], [card, Boolean(tap)], () => {
      if (!card) return code && el("div", {}, sign(code));
      const filled = cardButton(code, () => tap(code), { class: "filled", disabled: !tap || card.stored });
      filled.prepend(el("img", { src: card.picture, alt: "", loading: "lazy" }));
      return filled;
    });
  });
}

const dialog = new Sheet("naming-card");

/** `answer` gets a code, or null to leave the card out. */
export function askName(picture, current, answer) {
  const choose = (code) => () => {
    dialog.close();
    answer(code);
  };
  const choice = (code) => (code ? cardButton(code, choose(code), { "aria-pressed": String(code === current) }) : el("span"));
  dialog.open(
    _("Which card is this?"),
    specimen(picture),
    el("div", { class: "deck-grid ltr" }, PLACES.map(choice)),
    el("footer", {}, button(_("Leave it out"), choose(null), { class: "danger" })),
  );
}

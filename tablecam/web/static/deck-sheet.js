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

/** `sheet` has for each code a `picture`, and the `count` of its pictures. Each place is drawn by itself, so that one card does not make all load again. */
export function showSheet(element, sheet, tap) {
  if (!element.children.length) element.append(...PLACES.map(() => el("div", { class: "place" })));
  PLACES.forEach((code, at) => {
    const card = sheet[code];
    draw(element.children[at], [card, Boolean(tap)], () => {
      if (!card) return code && el("div", {}, sign(code));
      const filled = cardButton(code, () => tap(code), { class: "filled", disabled: !tap });
      filled.prepend(el("img", { src: card.picture, alt: "", loading: "lazy" }));
      if (card.count > 1) filled.append(el("b", { class: "count" }, card.count));
      return filled;
    });
  });
}

const dialog = new Sheet("naming-card");

/** All the pictures that bear one name. Each has a `picture`, and a `tap` unless it is a stored one. */
export function showNamesakes(code, cards) {
  const choice = ({ picture, tap }) => (tap ? el("button", { type: "button", onclick: tap }, specimen(picture)) : specimen(picture));
  const hint = cards.some(({ tap }) => !tap) && el("p", { class: "hint" }, _("A card that the deck already has can be taken out on the Decks page."));
  dialog.open(_("Learned as the {card}", { card: nameOf(code) }), el("div", { class: "specimens" }, cards.map(choice)), hint);
}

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

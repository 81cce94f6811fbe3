// Cards, drawn from codes such as `TS`, `7?` and `JOKER`. Null is a card that was not read.

import { el, icon } from "./dom.js";
import { _ } from "./language.js";

export const RANKS = [..."A23456789TJQK"];
export const SUITS = { S: _("spades"), H: _("hearts"), D: _("diamonds"), C: _("clubs") };
const RANK_WORDS = { A: _("ace"), T: "10", J: _("jack"), Q: _("queen"), K: _("king") };

export const rankSign = (rank) => (rank === "T" ? "10" : rank);
export const isRed = (suit) => suit === "H" || suit === "D";

export function cardName(code) {
  if (!code) return _("a card that was not read");
  if (code === "JOKER") return _("joker");
  const rank = RANK_WORDS[code[0]] ?? code[0];
  return SUITS[code[1]] ? _("{rank} of {suit}", { rank, suit: SUITS[code[1]] }) : rank;
}

/** Its size follows the font size around it: a card is 1em wide. */
export function cardFace(code) {
  const [rank, suit] = code === "JOKER" ? [_("Joker"), "joker"] : [rankSign(code?.[0] ?? "?"), code?.[1]];
  const kind = code === "JOKER" ? "joker" : !code ? "unread" : isRed(suit) ? "red" : "";
  return el(
    "span",
    { class: `card ${kind}`, role: "img", "aria-label": cardName(code) },
    el("b", {}, rank),
    suit && suit !== "?" && icon(suit),
  );
}

export function cardBack(label, sign = "") {
  return el("span", { class: "card back", role: "img", "aria-label": label }, el("b", {}, sign));
}

// The live page's part in teaching a deck: adding a corrected card to it.

import { SUITS, cardName, isRed } from "./cards.js";
import { Sheet, ask, button, el, post, toast } from "./dom.js";

const sheet = new Sheet("teach");

/** The page that teaches a deck pauses the game until the table is opened again. */
export function leaveCalibration() {
  fetch("/api/calibrate/leave", { method: "POST" }).catch(() => {});
}

/** Show the picture of the card that call `id` laid, and offer to learn it as `card`, whose suit may be unknown. */
export async function teach({ id, card }) {
  const path = `/api/calibrate/calls/${id}`;
  const offer = await ask(path);
  if (!offer) return;
  const add = async (code) => {
    sheet.close();
    toast("Learning the card…");
    const deck = await post(path, { card: code });
    if (deck) toast(`The ${cardName(code)} is added to ${deck}, which is now in use.`);
  };
  const withSuit = (suit) =>
    button(null, () => add(card[0] + suit), { icon: suit, class: isRed(suit) && "red", "aria-label": cardName(card[0] + suit) });
  const suitless = card[1] === "?";
  sheet.open(
    "Add this card to the deck",
    el("p", { class: "choices" }, el("span"), el("img", { src: offer.picture, alt: "The card, as it was seen", width: 144, height: 204 }), el("span")),
    el(
      "p",
      {},
      `If this is the ${cardName(card)}, in plain view, ${suitless ? "tap its suit to add it" : "add it"} to ${offer.new ? "a new deck, " : ""}`,
      el("b", {}, el("bdi", {}, offer.deck)),
      ". tablecam will then read it better.",
    ),
    el("footer", {}, suitless ? Object.keys(SUITS).map(withSuit) : button("Add it", () => add(card), { class: "primary" })),
  );
}

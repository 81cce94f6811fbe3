// The live page's part in teaching a deck: adding a corrected card to it.

import { SUITS, cardName, isRed } from "./cards.js";
import { Sheet, ask, button, el, post, toast } from "./dom.js";
import { _ } from "./language.js";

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
    toast(_("Learning…"));
    const deck = await post(path, { card: code });
    if (deck) toast(_("The {card} is added to {deck}, which is now in use.", { card: cardName(code), deck }));
  };
  const withSuit = (suit) =>
    button(null, () => add(card[0] + suit), { icon: suit, class: isRed(suit) && "red", "aria-label": cardName(card[0] + suit) });
  const suitless = card[1] === "?";
  const values = { card: cardName(card), deck: el("b", {}, offer.deck) };
  sheet.open(
    _("Add this card to the deck"),
    el("p", { class: "choices" }, el("span"), el("img", { src: offer.picture, alt: _("The card, as it was seen"), width: 144, height: 204 }), el("span")),
    el(
      "p",
      {},
      suitless
        ? _("If this is the {card}, in plain view, tap its suit to add it to {deck}. tablecam will then read it better.", values)
        : _("If this is the {card}, in plain view, add it to {deck}. tablecam will then read it better.", values),
    ),
    offer.new && el("p", { class: "hint" }, _("This starts a new deck.")),
    el("footer", {}, suitless ? Object.keys(SUITS).map(withSuit) : button(_("Add it"), () => add(card), { class: "primary" })),
  );
}

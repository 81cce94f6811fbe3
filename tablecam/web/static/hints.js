// The house rules that the referee has asked about. Each stays up until it is answered.

import { button, draw, el, icon } from "./dom.js";
import { _ } from "./language.js";

export function showHints(element, hints, actions) {
  draw(element, hints, () =>
    hints.map((hint) =>
      el(
        "div",
        { class: "notice", "data-tone": hint.tone },
        icon(hint.tone),
        el("p", {}, el("b", {}, hint.question), " ", _("Until you say, such cards are not called as fouls.")),
        button(_("Yes, turn it on"), () => actions.turnOn(hint), { class: "primary", "data-key": `yes-${hint.id}` }),
        button(_("No"), () => actions.remove(hint), { "data-key": `no-${hint.id}` }),
      ),
    ),
  );
}

// Ending the evening, which closes its record and turns the camera off.

import { Sheet, button, el, post } from "./dom.js";
import { _ } from "./language.js";

const sheet = new Sheet("ending");

/** A match that is not over is broken off only after a question. */
export function endEvening({ in_a_match }) {
  const end = async () => (await post("/api/end-evening")) && location.assign("/games");
  if (!in_a_match) return end();
  sheet.open(
    _("End the evening?"),
    el("p", {}, _("This match is not over. Its rounds are kept, and the match counts for nobody.")),
    el("footer", {}, button(_("Cancel"), () => sheet.close()), button(_("End the evening"), end, { class: "danger" })),
  );
}

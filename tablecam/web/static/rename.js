// Putting right who played a past match.

import { Sheet, ask, el, post } from "./dom.js";
import { _ } from "./language.js";

const SEATS = { top: _("At the top"), bottom: _("At the bottom"), left: _("On the left"), right: _("On the right") };
const sheet = new Sheet("rename");

/** `game` is the address of its routes. `match` is `{t, players: [{seat, typed}]}`. `done` follows a change. */
export async function rename(game, match, done) {
  const known = el("datalist", { id: "known-names" });
  const fields = match.players.map(({ seat, typed }) => {
    const input = el("input", { type: "text", name: seat, value: typed, dir: "auto", list: known.id, autocomplete: "off" });
    return el("label", { class: "field" }, el("span", {}, SEATS[seat]), input);
  });
  const onsubmit = async (event) => {
    event.preventDefault();
    if (!(await post(`${game}/players`, { t: match.t, names: Object.fromEntries(new FormData(event.target)) }))) return;
    sheet.close();
    done();
  };
  sheet.open(
    _("Who played this match?"),
    el("p", { class: "hint" }, _("Its result goes to these names. No other match changes.")),
    el("form", { class: "stack", onsubmit }, fields, known, el("button", { class: "primary" }, _("Put names right"))),
  );
  known.append(...((await ask("/api/names")) ?? []).map((value) => el("option", { value })));
}

// The list of calls, newest first. The state brings the latest; the rest are fetched once somebody asks for them.

import { owners } from "./banner.js";
import { canCorrect, isUnowned } from "./correct.js";
import { ask, button, byId, draw, el, icon } from "./dom.js";
import { _, ngettext } from "./language.js";
import { canReplay } from "./replay.js";

export class CallList {
  #actions;
  #state;
  #opened; // the game whose earlier calls were asked for
  #fetched;
  #all = [];
  #list = byId("calls");

  constructor(actions) {
    this.#actions = actions;
    byId("earlier").addEventListener("click", () => {
      this.#opened = this.#state.id;
      this.show(this.#state);
    });
  }

  show(state) {
    this.#state = state;
    const { id, calls, earlier_calls: earlier } = state;
    if (this.#opened === id) this.#fetch(JSON.stringify([id, earlier, state.corrections, state.players.map(({ name }) => name)]));
    else this.#all = [];
    byId("earlier").hidden = !earlier || this.#opened === id;
    byId("earlier").textContent = ngettext("Show {n} earlier call", "Show {n} earlier calls", earlier);
    byId("no-calls").hidden = calls.length > 0;
    const recent = new Set(calls.map((call) => call.id));
    this.#draw([...this.#all.slice(0, earlier).filter((call) => !recent.has(call.id)), ...calls]);
  }

  async #fetch(version) {
    if (version === this.#fetched) return;
    this.#fetched = version;
    const all = await ask("/api/calls");
    if (!all || version !== this.#fetched) return;
    this.#all = all;
    this.show(this.#state);
  }

  #draw(calls) {
    // Rows keep their place in the page, so that a tap or the keyboard's focus survives a new call.
    const rows = new Map([...this.#list.children].map((row) => [Number(row.dataset.id), row]));
    const ids = new Set(calls.map((call) => call.id));
    for (const [id, row] of rows) if (!ids.has(id)) row.remove();
    let place = this.#list.firstElementChild;
    for (const call of calls.toReversed()) {
      const row = rows.get(call.id) ?? el("li", { "data-id": call.id });
      row.dataset.tone = call.tone;
      draw(row, call, () => this.#cells(call));
      if (row === place) place = row.nextElementSibling;
      else this.#list.insertBefore(row, place);
    }
  }

  #cells(call) {
    const act = (label, name, sign) =>
      button(null, () => this.#actions[name](call), {
        icon: sign, class: "quiet", "data-key": name, title: label, "aria-label": `${label}: ${call.words}`,
      });
    return [
      icon(call.tone),
      el("p", {}, el("time", {}, call.clock), " ", el("span", { class: "words" }, call.words)),
      canReplay(call) && act(_("Replay"), "replay", "play"),
      act(_("Save this moment"), "save", "save"),
      canCorrect(call) && act(_("Correct"), "correct", "edit"),
      isUnowned(call) && el("div", { class: "owners" }, owners(call, this.#actions)),
    ];
  }
}

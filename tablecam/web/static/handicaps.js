// A field for each player's own number of cards to shed.

import { byId, post } from "./dom.js";
import { _, listed, typedNumber } from "./language.js";

export class HandicapForm {
  #fields = [...byId("handicaps").querySelectorAll("input")];
  #players;

  constructor() {
    byId("handicaps").addEventListener("submit", (event) => event.preventDefault());
    this.#fields.forEach((field, index) => field.addEventListener("change", () => this.#save(field, index)));
  }

  show({ players, in_play: rules }) {
    this.#players = players;
    byId("handicaps").hidden = rules.game === "spit";
    byId("handicap-hint").hidden = rules.players === 1;
    this.#fields.forEach((field, index) => {
      const player = players[index];
      field.closest("label").hidden = !player;
      if (!player) return;
      field.previousElementSibling.textContent = _("Cards for {name}", { name: player.name });
      field.placeholder = rules.to_shed;
      // Only a number that has changed on the server is written over what somebody may be typing.
      const stored = `${player.name} ${player.handicap}`;
      if (field.dataset.stored !== stored) [field.dataset.stored, field.value] = [stored, player.handicap ?? ""];
    });
    const given = players.filter(({ handicap }) => handicap).map(({ name, handicap }) => _("{name}: {n}", { name, n: handicap }));
    byId("handicap-summary").textContent = listed(given) || _("None");
  }

  async #save(field, index) {
    if (!field.reportValidity()) return;
    const cards = field.value.trim() ? typedNumber(field.value) : null;
    if (!(await post("/api/cards", { seat: this.#players[index].seat, cards }))) field.value = this.#players[index].handicap ?? "";
  }
}

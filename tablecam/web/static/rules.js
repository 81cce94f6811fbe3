// The form with the game and the house rules. It saves as it is changed, unless that would end a game.

import { ask, byId, post } from "./dom.js";

const SPEED_ONLY = { runs: false, jokers: false, side_pile: 5, players: 2, decks: null };
const FROM_THE_DEAL = ["game", "players"]; // which an empty field leaves to be found out
const TICKED = ["doubles", "runs", "jokers", "stacking"];

export class RulesForm {
  #form = byId("form");
  #fields = this.#form.elements;
  #state;
  #filled;
  #saving = Promise.resolve();

  constructor(start) {
    this.#form.addEventListener("change", (event) => this.#changed(event.target));
    this.#form.addEventListener("submit", async (event) => {
      event.preventDefault();
      if (await this.#save(this.#rules())) start();
    });
    this.#form.addEventListener("invalid", () => (byId("house").open = true), true);
    byId("new-game").addEventListener("click", async () => (await post("/api/new-game")) && start());
  }

  show(state, opened) {
    this.#state = state;
    const stored = JSON.stringify([state.house, state.find_out]);
    if (opened || stored !== this.#filled) this.#fill(state);
    this.#filled = stored;
    if (opened) this.#listDecks();
    this.#describe();
  }

  async #listDecks() {
    const decks = (await ask("/api/decks")) ?? [];
    const options = [new Option("Ordinary", ""), ...decks.map((deck) => new Option(deck, deck))];
    this.#fields.deck.replaceChildren(...options);
    this.#fields.deck.value = this.#state.deck ?? "";
  }

  #fill({ house, find_out }) {
    for (const rule of TICKED) this.#fields[rule].checked = house[rule];
    for (const rule of ["game", "players", "best_of", "side_pile", "decks"]) this.#fields[rule].value = house[rule] ?? "";
    for (const rule of find_out) this.#fields[rule].value = "";
    this.#fields.forfeit.checked = house.on_foul === "forfeit";
  }

  #rules() {
    const unsaid = (rule) => !this.#fields[rule].value || (rule === "players" && this.#fields.game.value === "spit");
    return { house: this.#house(), find_out: FROM_THE_DEAL.filter(unsaid) };
  }

  #house() {
    const fields = this.#fields;
    return {
      game: fields.game.value || "speed",
      ...Object.fromEntries(TICKED.map((rule) => [rule, fields[rule].checked])),
      ...Object.fromEntries(["side_pile", "best_of"].map((rule) => [rule, Number(fields[rule].value)])),
      players: Number(fields.players.value) || SPEED_ONLY.players,
      decks: Number(fields.decks.value) || null,
      on_foul: fields.forfeit.checked ? "forfeit" : "call",
      ...(fields.game.value === "spit" ? SPEED_ONLY : { stacking: false }),
    };
  }

  #changed(field) {
    if (field.name === "deck") {
      this.#save({ deck: field.value });
    } else if (!this.#state.under_way && this.#form.reportValidity()) {
      this.#save(this.#rules());
    }
    this.#describe();
  }

  /** In order, so that the last change is the one that stays. */
  #save(settings) {
    this.#saving = this.#saving.then(() => post("/api/settings", settings));
    return this.#saving;
  }

  #describe() {
    const { deal, under_way } = this.#state;
    const { house, find_out } = this.#rules();
    const changed =
      String(find_out) !== String(this.#state.find_out) ||
      Object.entries(house).some(([rule, value]) => value !== this.#state.house[rule]);
    for (const part of this.#form.querySelectorAll("[data-game]")) part.hidden = part.dataset.game !== house.game;
    const special = [
      ...TICKED.filter((rule) => house[rule]),
      house.on_foul === "forfeit" && "forfeit",
      house.side_pile !== SPEED_ONLY.side_pile && `side piles of ${house.side_pile}`,
      house.decks === 2 && "two decks",
    ];
    byId("house-summary").textContent = special.filter(Boolean).join(", ") || "none";
    byId("start").textContent = !under_way ? "Start" : changed ? "Start a new game with these rules" : "Back to the game";
    byId("new-game").hidden = !under_way || changed;
    const sides = [...new Set(deal.side_piles)].join(" and ");
    const lead = find_out.length ? `The referee goes by the deal. For Speed with ${house.players} players, deal` : "Deal";
    byId("deal").textContent = changed
      ? under_way ? "Other rules end the game that is being played. Its record is kept." : ""
      : house.game === "spit"
        ? "Deal 26 each: stock piles of 1 to 5 cards with their tops up, and 11 to spit."
        : `${lead} ${deal.to_shed} each, and face down in a row: ${house.players} centre cards between side piles of ${sides}.`;
  }
}

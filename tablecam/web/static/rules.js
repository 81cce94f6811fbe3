// The form with the game and the house rules. It saves as it is changed, unless that would end a game.

import { ask, byId, post } from "./dom.js";
import { _, listed, ngettext, typedNumber } from "./language.js";

// The rules that only one game has, as they usually are. The form keeps the other game's while they are hidden.
const SPEED_ONLY = { runs: false, jokers: false, require_slap: false, one_each_side: false, side_pile: 5, players: 2, decks: null, first_to: null };
const SPIT_ONLY = { stacking: false };
const FROM_THE_DEAL = ["game", "players"]; // which an empty field leaves to be found out
const TICKED = ["children", "doubles", "runs", "jokers", "require_slap", "one_each_side", "stacking"];

const resting = (game) => (game === "spit" ? SPEED_ONLY : SPIT_ONLY);

export class RulesForm {
  #form = byId("form");
  #fields = this.#form.elements;
  #state;
  #filled;
  #everFilled;
  #saving = Promise.resolve();
  #unsaved = 0;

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
    // The echo of an earlier change must not undo a later one that is still on its way.
    if (opened || (stored !== this.#filled && !this.#unsaved)) this.#fill(state);
    this.#filled = stored;
    if (opened) this.#listDecks();
    this.#describe();
  }

  async #listDecks() {
    const decks = (await ask("/api/decks")) ?? [];
    const options = [new Option(_("Ordinary"), ""), ...decks.map((deck) => new Option(deck, deck))];
    this.#fields.deck.replaceChildren(...options);
    this.#fields.deck.value = this.#state.deck ?? "";
  }

  async #fill({ house, find_out }) {
    const hidden = Object.keys(resting(house.game));
    const first = !this.#everFilled;
    this.#everFilled = true;
    const rules = { ...house, ...Object.fromEntries(find_out.map((rule) => [rule, null])) };
    if (house.players === 1) Object.assign(rules, { game: "trial", players: null });
    this.#put(Object.entries(rules).filter(([rule]) => first || !hidden.includes(rule)));
    if (!first) return;
    const saved = (await ask("/api/rules/saved")) ?? {};
    this.#put(Object.entries(saved).filter(([rule]) => hidden.includes(rule)));
  }

  #put(entries) {
    const fields = this.#fields;
    const rules = Object.fromEntries(entries);
    for (const [rule, value] of entries) {
      if (TICKED.includes(rule)) fields[rule].checked = value;
      else if (rule === "on_foul") fields.forfeit.checked = value === "forfeit";
      else if (fields[rule]) fields[rule].value = value ?? "";
    }
    if ("first_to" in rules) {
      fields.match.value = rules.first_to ? "first_to" : "best_of";
      fields.rounds.value = rules.first_to ?? rules.best_of ?? "";
    }
  }

  #rules() {
    if (this.#fields.game.value === "trial") return { house: { ...this.#house(), game: "speed", players: 1 }, find_out: ["game"] };
    const unsaid = (rule) => !this.#fields[rule].value || (rule === "players" && this.#fields.game.value === "spit");
    return { house: this.#house(), find_out: FROM_THE_DEAL.filter(unsaid) };
  }

  #house() {
    const fields = this.#fields;
    return {
      game: fields.game.value || "speed",
      ...Object.fromEntries(TICKED.map((rule) => [rule, fields[rule].checked])),
      side_pile: typedNumber(fields.side_pile.value),
      best_of: this.#state.house.best_of,
      first_to: null,
      [fields.match.value]: fields.rounds.value.trim() ? typedNumber(fields.rounds.value) : null,
      players: Number(fields.players.value) || SPEED_ONLY.players,
      decks: Number(fields.decks.value) || null,
      on_foul: fields.forfeit.checked && !fields.children.checked ? "forfeit" : "call",
      ...resting(fields.game.value),
    };
  }

  #changed(field) {
    if (field.name === "deck") {
      this.#save({ deck: field.value });
    } else if (!this.#state.in_a_match && this.#form.reportValidity()) {
      this.#save(this.#rules());
    }
    this.#describe();
  }

  /** In order, so that the last change is the one that stays. */
  #save(settings) {
    this.#unsaved += 1;
    this.#saving = this.#saving.then(() => post("/api/settings", settings)).finally(() => (this.#unsaved -= 1));
    return this.#saving;
  }

  #describe() {
    const { deal, under_way, in_a_match } = this.#state;
    const { house, find_out } = this.#rules();
    const changed =
      String(find_out) !== String(this.#state.find_out) ||
      Object.entries(house).some(([rule, value]) => value !== this.#state.house[rule]);
    const alone = house.players === 1;
    for (const part of this.#form.querySelectorAll("[data-game], [data-match]")) {
      part.hidden = (part.dataset.game ?? house.game) !== house.game || (alone && "match" in part.dataset);
    }
    // "First to" is a rule of Speed, which waits in the form while Spit is played.
    this.#fields.rounds.closest("label").hidden ||= house.game === "spit" && this.#fields.match.value === "first_to";
    this.#fields.forfeit.disabled = house.children;
    if (house.children) this.#fields.forfeit.checked = false;
    const special = [
      ...[...byId("house").querySelectorAll(".rule:not([hidden]):has(:checked) b")].map((title) => title.textContent),
      house.side_pile !== SPEED_ONLY.side_pile && _("Side piles of {n}", { n: house.side_pile || 0 }),
      !find_out.includes("players") && house.game === "speed" && !alone && _("Players: {n}", { n: house.players }),
      house.decks === 2 && _("Two decks"),
    ];
    byId("house-summary").textContent = listed(special.filter(Boolean)) || _("None");
    byId("start").textContent = !under_way ? _("Start") : changed ? _("Start a new game with these rules") : _("Back to the game");
    byId("new-game").hidden = !under_way || changed;
    const warning = in_a_match ? _("Other rules end the game that is being played. Its record is kept.") : "";
    byId("deal").textContent = changed ? warning : howToDeal(house, find_out, deal, this.#state.players);
  }
}

function howToDeal({ game, players }, find_out, { to_shed, side_piles: [first, second] }, seated) {
  if (game === "spit") return _("Deal 26 each: stock piles of 1 to 5 cards with their tops up, and 11 to spit.");
  const sides = first === second ? first : _("{most} and {last}", { most: first, last: second });
  const own = seated.map(({ name, handicap }) => [name, handicap ?? to_shed]);
  if (players === 1) {
    return _("Deal yourself {n}, and face down in a row: two centre cards between side piles of {sides}.", { n: own[0][1], sides });
  }
  if (seated.some(({ handicap }) => handicap)) {
    const shares = listed(own.map(([name, n]) => _("{name}: {n}", { name, n })));
    return _("For Speed, deal {shares}, and face down in a row: a centre card for each player between side piles of {sides}.", { shares, sides });
  }
  const deal = ngettext(
    "For Speed with {n} player, deal {each} each, and face down in a row: {n} centre card between side piles of {sides}.",
    "For Speed with {n} players, deal {each} each, and face down in a row: {n} centre cards between side piles of {sides}.",
    players,
    { each: to_shed, sides },
  );
  return find_out.length ? `${_("The referee goes by the deal.")} ${deal}` : deal;
}

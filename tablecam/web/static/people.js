// Who plays: a name for each seat, and the line of those who wait for one.

import { Sheet, ask, button, byId, draw, el, post } from "./dom.js";
import { HandicapForm } from "./handicaps.js";
import { _ } from "./language.js";

const SEATS = { bottom: _("Sits at the bottom"), left: _("Sits at the left"), top: _("Sits at the top"), right: _("Sits at the right") };

const alike = (one, other) => one.trim().toLowerCase() === other.trim().toLowerCase();

export class PeopleForm {
  // The fields are never drawn again, so what is being typed survives a deal that shows other seats.
  #fields = [...byId("names").querySelectorAll("input")];
  #sheet = new Sheet("newcomer");
  #handicaps = new HandicapForm();
  #state;
  #saving = Promise.resolve();

  constructor() {
    this.#fields.forEach((field, index) => field.addEventListener("change", () => this.#renamed(index, field.value.trim())));
    this.#sheet.dialog.addEventListener("close", () => this.#restore());
    byId("joining").addEventListener("submit", (event) => {
      event.preventDefault();
      this.#join();
    });
    byId("joiner").addEventListener("change", () => this.#join());
  }

  show(state, opened) {
    this.#state = state;
    if (opened) this.#suggest();
    byId("joining").hidden = byId("queue").hidden = Boolean(state.stopwatch);
    this.#handicaps.show(state);
    this.#fields.forEach((field, index) => {
      const player = state.players[index];
      field.closest("label").hidden = !player;
      if (!player) return;
      field.previousElementSibling.textContent = SEATS[player.seat];
      // Only a name that has changed on the server is written over what somebody may be typing.
      const name = player.named ? player.name : "";
      if (field.dataset.stored !== name) field.value = field.dataset.stored = name;
    });
    draw(byId("queue"), this.#waiting(), (waiting) =>
      waiting.map((name) => {
        const leave = () => this.#save(() => ({ waiting: this.#waiting().filter((other) => other !== name) }));
        return el("li", {}, el("bdi", {}, name), button(null, leave, { icon: "foul", class: "quiet", "aria-label": _("Take {name} out of the line", { name }) }));
      }),
    );
  }

  async #suggest() {
    byId("known").replaceChildren(...((await ask("/api/names")) ?? []).map((name) => new Option(name)));
  }

  #waiting() {
    return this.#state.queue.map(({ name }) => name);
  }

  #join() {
    const name = byId("joiner").value;
    byId("joiner").value = "";
    if (name.trim()) this.#save(() => ({ waiting: [...this.#waiting(), name] }));
  }

  /** The name of somebody who is here already makes the two change places. */
  #renamed(index, name) {
    const old = this.#fields[index].dataset.stored;
    const exchanged = (other) => (name && alike(other, name) ? old : other);
    const seated = this.#state.players.map(({ seat }, at) => [seat, at === index ? name : exchanged(this.#fields[at].value)]);
    const people = { names: Object.fromEntries(seated), waiting: this.#waiting().map(exchanged) };
    const { match, evening } = this.#state.written_down;
    if (!(name && evening.includes(old))) return this.#save(() => people);
    const answer = (label, misnamed) => {
      const save = async () => {
        await this.#save(() => ({ ...people, misnamed }));
        this.#sheet.close();
      };
      return button(label, save, { class: !misnamed && "primary" });
    };
    const moved = Object.values(people.names).includes(old);
    const from = moved ? _("They have changed seats") : this.#state.in_a_match ? _("Somebody else: start a new match") : _("Somebody else");
    this.#sheet.open(
      _("Is this a change, or a mistake?"),
      el("p", {}, _("Rounds are written down for {name}.", { name: old })),
      el(
        "footer",
        {},
        answer(from),
        match.includes(old) && answer(_("The name was wrong in this match"), "match"),
        answer(_("The name was wrong all evening"), "evening"),
      ),
    );
  }

  /** In order, so that the last change is the one that stays. */
  #save(change) {
    this.#saving = this.#saving.then(async () => (await post("/api/settings", change())) || this.#restore());
    return this.#saving;
  }

  #restore() {
    for (const field of this.#fields) field.value = field.dataset.stored ?? "";
  }
}

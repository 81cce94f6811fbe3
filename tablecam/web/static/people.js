// Who plays: a name for each seat, and the line of those who wait for one.

import { Sheet, ask, button, byId, draw, el, post } from "./dom.js";
import { _ } from "./language.js";

const SEATS = { bottom: _("Sits at the bottom"), left: _("Sits at the left"), top: _("Sits at the top"), right: _("Sits at the right") };

const alike = (one, other) => one.trim().toLowerCase() === other.trim().toLowerCase();

export class PeopleForm {
  // The fields are never drawn again, so what is being typed survives a deal that shows other seats.
  #fields = [...byId("names").querySelectorAll("input")];
  #sheet = new Sheet("newcomer");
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
    if (!(old && this.#state.half_played) || Object.values(people.names).includes(old)) return this.#save(() => people);
    const answer = (misnamed) => async () => {
      await this.#save(() => ({ ...people, misnamed }));
      this.#sheet.close();
    };
    this.#sheet.open(
      _("This match is not over"),
      el("p", {}, _("The rounds so far are written down for {name}. Is this somebody else, or was the name wrong?", { name: old })),
      el("footer", {}, button(_("Somebody else: start a new match"), answer(false), { class: "primary" }), button(_("The name was wrong"), answer(true))),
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

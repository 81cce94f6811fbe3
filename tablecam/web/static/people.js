// Who plays: a name for each seat.

import { byId, draw, el, post } from "./dom.js";

export class PeopleForm {
  constructor() {
    byId("names").addEventListener("change", () => {
      post("/api/settings", { names: Object.fromEntries(this.#fields().map((name) => [name.dataset.key, name.value])) });
    });
  }

  show({ players }) {
    draw(byId("names"), players.map(({ seat }) => seat), (seats) =>
      seats.map((seat) =>
        el(
          "label",
          { class: "field" },
          el("span", {}, `Sits at the ${seat}`),
          el("input", { type: "text", maxlength: 40, placeholder: "Name", autocomplete: "off", "data-key": seat }),
        ),
      ),
    );
    // Only a name that has changed on the server is written over what somebody may be typing.
    this.#fields().forEach((field, index) => {
      const name = players[index].named ? players[index].name : "";
      if (field.dataset.stored !== name) field.value = field.dataset.stored = name;
    });
  }

  #fields() {
    return [...byId("names").querySelectorAll("input")];
  }
}

// The end of a match: its winner, the photo finish, and who plays next.

import { button, byId, draw, el, icon } from "./dom.js";
import { _ } from "./language.js";

export const turnWords = (turn) => _("{next} is next, in place of {last}", { next: turn.in, last: turn.out });

export class Finish {
  #actions;
  #shown;
  #video = byId("photo-finish");

  constructor(actions) {
    this.#actions = actions;
    this.#video.addEventListener("loadeddata", () => (this.#video.hidden = false));
  }

  show({ id, finish, source, stopped }) {
    byId("finish").hidden = !finish;
    this.#film(finish?.filmed && !stopped ? `/api/moments/${finish.id}.mp4?of=${encodeURIComponent([id, finish.t, finish.words])}` : null);
    if (!finish) return;
    const { words, rounds, next, report } = finish;
    draw(byId("result"), [words, rounds, next, report, source.kind, stopped], () => [
      el("h2", {}, icon("win"), el("span", {}, words)),
      el("p", { class: "won" }, rounds.map((each) => el("span", {}, el("bdi", {}, each.name), " ", el("b", {}, each.rounds)))),
      next?.map((turn) => el("p", { class: "next" }, turnWords(turn))),
      !stopped &&
        el(
          "div",
          { class: "row" },
          next && button(_("Next match"), () => this.#actions.next(), { class: "primary", icon: "people" }),
          button(source.kind === "playback" ? _("Play it again") : _("Rematch"), () => this.#actions.again(), { class: !next && "primary", icon: "stall" }),
          el("a", { class: "button", href: report, target: "_blank" }, icon("book"), _("Report")),
          button(_("Save this moment"), () => this.#actions.save(finish), { icon: "save" }),
        ),
      source.kind !== "playback" && !stopped && el("p", { class: "aside" }, _("Or just deal: the next match starts by itself.")),
    ]);
  }

  /** It is fetched whole, since Safari plays only from a server that hands a video out in parts. */
  async #film(address) {
    if (address === this.#shown) return;
    this.#shown = address;
    this.#video.hidden = true;
    this.#video.pause();
    const response = address && (await fetch(address).catch(() => null));
    // A finish that was not filmed leaves the screen to the winner's name.
    const film = response?.ok && (await response.blob());
    if (!film || address !== this.#shown) return;
    URL.revokeObjectURL(this.#video.src);
    this.#video.src = URL.createObjectURL(film);
  }
}

// Before the game: the camera, its check, the names and the rules.

import { button, byId, draw, el, icon, post } from "./dom.js";
import { _ } from "./language.js";
import { MarksOverlay } from "./marks.js";
import { PeopleForm } from "./people.js";
import { RulesForm } from "./rules.js";

const LOOK_EVERY = 3000; // milliseconds between looks for a camera that has been plugged in, and for a change of network
const WAITING = _("Waiting for the camera's first picture…");
const NONE = _("No camera is on. Plug one in and pick it, or use a phone.");
const GOOD = _("The piles are found, and the picture is good.");
const SEARCHING = _("Deal as usual. The piles are outlined as soon as they are found.");

export class Setup {
  #form;
  #people = new PeopleForm();
  #marks = new MarksOverlay(byId("overview"), (marks) => post("/api/marks", marks));
  #cameras = [];
  #state;
  #source;
  #visible = false;

  /** `start` is called when the players are ready. */
  constructor(start) {
    this.#form = new RulesForm(start);
    byId("unmark").addEventListener("click", () => post("/api/marks", { piles: [], seats: [] }));
    setInterval(() => this.#visible && !document.hidden && this.#lookAround(), LOOK_EVERY);
  }

  show(state, visible) {
    const opened = visible && !this.#visible;
    [this.#state, this.#visible] = [state, visible];
    if (!visible) return;
    if (opened || state.source.name !== this.#source) this.#listCameras();
    this.#source = state.source.name;
    this.#people.show(state, opened);
    this.#form.show(state, opened);
    this.#showCameras();
    const { game, piles } = state.in_play;
    this.#marks.show(state.view, state.players, game === "spit" ? state.view.piles.length || 2 : piles);
    byId("unmark").hidden = !state.is_marked;

    const inviting = state.source.kind === "phone" && (state.waiting || state.trouble?.kind === "lost");
    if (inviting && (opened || byId("invitation").hidden)) this.#invite();
    byId("invitation").hidden = !inviting;
    byId("check").hidden = inviting;
    byId("overview").hidden = byId("dragging").hidden = state.source.kind === "nocamera";

    const trouble = state.trouble && state.trouble.kind !== "poor" && { words: `${state.trouble.words}.` };
    const advice = trouble ? [trouble] : state.view.advice;
    const calm = state.source.kind === "nocamera" ? NONE : state.waiting ? WAITING : state.view.piles.length ? GOOD : SEARCHING;
    draw(byId("advice"), [advice, calm], () =>
      advice.length
        ? advice.map(this.advice)
        : el("p", { class: "notice", "data-tone": calm === GOOD ? "win" : "plain" }, icon(calm === GOOD ? "legal" : "camera"), calm),
    );
  }

  advice({ topic, words }) {
    const parts = words.split("`").map((part, index) => (index % 2 ? el("code", { class: "ltr" }, part) : part));
    const link = topic === "deck" && [" ", el("a", { href: "/calibrate" }, _("Calibrate it now"))];
    return el("p", { class: "notice", "data-tone": "camera" }, icon("warning"), el("span", {}, parts, link));
  }

  #lookAround() {
    this.#listCameras();
    if (!byId("invitation").hidden) this.#invite();
  }

  async #invite() {
    const answer = await fetch("/api/phone").then((response) => response.json()).catch(() => null);
    const words = answer?.url ?? answer?.detail;
    if (!words || words === byId("address").textContent) return;
    byId("address").textContent = words;
    byId("code").hidden = !answer.code;
    if (answer.code) byId("code").src = answer.code;
  }

  async #listCameras() {
    // This runs unasked, so a server that has gone is left for the page's own notice to tell.
    const response = await fetch("/api/cameras").catch(() => null);
    if (response?.ok) this.#cameras = await response.json();
    this.#showCameras();
  }

  #showCameras() {
    const { source, demo } = this.#state;
    const listed = ["phone", "nocamera"].includes(source.kind) || this.#cameras.some((camera) => camera.in_use);
    const pick = async (id) => (await post("/api/camera", { id })) && this.#listCameras();
    const tile = (name, sign, inUse, onclick, preview) => {
      const choice = button(name, onclick, { "aria-pressed": String(inUse), "data-key": name, title: name });
      choice.prepend(el("span", { class: "preview" }, icon(sign), preview));
      return choice;
    };
    // The demo turns no camera on.
    const preview = (id) =>
      !demo && el("img", { src: `/api/cameras/preview?${new URLSearchParams({ id, at: Date.now() })}`, alt: "", onerror: (event) => event.target.remove() });
    draw(byId("cameras"), [source, this.#cameras], () => [
      !listed && tile(/^\d+$/.test(source.name) ? _("Camera {n}", { n: Number(source.name) }) : source.name, source.kind === "playback" ? "play" : "camera", true),
      this.#cameras.map(({ id, name, in_use }) => tile(name, "camera", in_use, () => pick(id), preview(id))),
      tile(_("Phone"), "phone", source.kind === "phone", () => pick("phone")),
      !demo && source.kind !== "nocamera" && tile(_("Camera off"), "no-video", false, async () => (await post("/api/rest")) && this.#listCameras()),
    ]);
  }
}

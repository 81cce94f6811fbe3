// A call in slow motion, with the piles before and after.

import { cardFace } from "./cards.js";
import { canCorrect, quoted } from "./correct.js";
import { Sheet, ask, button, el, icon } from "./dom.js";

const SLOWDOWN = 4;
const REST_SECONDS = 0.8; // on the last frame, before it starts again

export const canReplay = (call) => ["play", "flip", "take_back", "foul", "round_won"].includes(call.type);

export class Replay {
  #sheet = new Sheet("replay");
  #correct;
  #timer;

  constructor(correct) {
    this.#correct = correct;
    this.#sheet.dialog.addEventListener("close", () => clearTimeout(this.#timer));
  }

  async open(call) {
    const replay = await ask(`/api/replay/${call.id}`);
    if (!replay) return;
    clearTimeout(this.#timer);
    const still = (label, picture, card) =>
      el(
        "figure",
        {},
        el("img", { src: picture, alt: `The piles ${label.toLowerCase()} the call` }),
        el("figcaption", {}, label, call.type === "play" && [", read as ", cardFace(card)]),
      );
    const correct = () => {
      this.#sheet.close();
      this.#correct(call);
    };
    this.#sheet.open(
      "Replay",
      quoted(call),
      el(
        "div",
        { class: "reel" },
        replay.frames.length > 0 && this.#player(replay.frames),
        still("Before", replay.before, call.on),
        still("After", replay.after, call.card),
      ),
      canCorrect(call) && el("footer", {}, button("Correct this call", correct, { icon: "edit" })),
    );
  }

  #player(frames) {
    const picture = el("img", { alt: "The call in slow motion" });
    const slider = el("input", { type: "range", max: frames.length - 1, value: 0, "aria-label": "Frame" });
    const time = el("time");
    let playing;
    const show = (index) => {
      clearTimeout(this.#timer);
      const { t, picture: source } = frames[index];
      [picture.src, slider.value, time.textContent] = [source, index, `${t < 0 ? "−" : "+"}${Math.abs(t).toFixed(2)} s`];
      const seconds = frames[index + 1] ? (frames[index + 1].t - t) * SLOWDOWN : REST_SECONDS;
      if (playing) this.#timer = setTimeout(() => show((index + 1) % frames.length), seconds * 1000);
    };
    const play = (on) => {
      playing = on;
      toggle.replaceChildren(icon(on ? "pause" : "play"));
      toggle.setAttribute("aria-label", on ? "Pause the replay" : "Play slowly");
      show(Number(slider.value));
    };
    const toggle = button(null, () => play(!playing));
    slider.addEventListener("input", () => play(false));
    play(true);
    return el("figure", { class: "motion" }, picture, el("figcaption", {}, toggle, slider, time));
  }
}

// A call in slow motion, with the piles before and after.

import { cardFace } from "./cards.js";
import { canCorrect, quoted } from "./correct.js";
import { Sheet, ask, button, el, icon } from "./dom.js";
import { _ } from "./language.js";

const SLOWDOWN = 4;
const REST_SECONDS = 0.8; // on the last frame, before it starts again

export const canReplay = (call) => ["play", "flip", "take_back", "foul", "round_won"].includes(call.type);

export class Replay {
  #sheet = new Sheet("replay");
  #correct;
  #save;
  #timer;

  constructor(correct, save) {
    this.#save = save;
    this.#correct = correct;
    this.#sheet.dialog.addEventListener("close", () => clearTimeout(this.#timer));
  }

  async open(call) {
    const replay = await ask(`/api/replay/${call.id}`);
    if (!replay) return;
    clearTimeout(this.#timer);
    const still = (picture, alt, label) => el("figure", {}, el("img", { src: picture, alt }), el("figcaption", {}, label));
    const read = call.type === "play";
    const instead = (action) => () => {
      this.#sheet.close();
      action(call);
    };
    this.#sheet.open(
      _("Replay"),
      quoted(call),
      el(
        "div",
        { class: "reel" },
        replay.frames.length > 0 && this.#player(replay.frames),
        still(replay.before, _("The piles before the call"), read ? _("Before, read as {card}", { card: cardFace(call.on) }) : _("Before")),
        still(replay.after, _("The piles after the call"), read ? _("After, read as {card}", { card: cardFace(call.card) }) : _("After")),
      ),
      el(
        "footer",
        {},
        canCorrect(call) && button(_("Correct this call"), instead(this.#correct), { icon: "edit" }),
        button(_("Save this moment"), instead(this.#save), { icon: "save" }),
      ),
    );
  }

  #player(frames) {
    const picture = el("img", { alt: _("The call in slow motion") });
    const slider = el("input", { type: "range", max: frames.length - 1, value: 0, "aria-label": _("Frame") });
    const time = el("time");
    let playing;
    const show = (index) => {
      clearTimeout(this.#timer);
      const { t, picture: source } = frames[index];
      const offset = _("{seconds} s", { seconds: `${t < 0 ? "−" : "+"}${Math.abs(t).toFixed(2)}` });
      [picture.src, slider.value, time.textContent] = [source, index, offset];
      const seconds = frames[index + 1] ? (frames[index + 1].t - t) * SLOWDOWN : REST_SECONDS;
      if (playing) this.#timer = setTimeout(() => show((index + 1) % frames.length), seconds * 1000);
    };
    const play = (on) => {
      playing = on;
      toggle.replaceChildren(icon(on ? "pause" : "play"));
      toggle.setAttribute("aria-label", on ? _("Pause the replay") : _("Play slowly"));
      show(Number(slider.value));
    };
    const toggle = button(null, () => play(!playing));
    slider.addEventListener("input", () => play(false));
    play(true);
    return el("figure", { class: "motion" }, picture, el("figcaption", { class: "ltr" }, toggle, slider, time));
  }
}

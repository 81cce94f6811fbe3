// The last call, in large type.

import { canCorrect, isUnowned } from "./correct.js";
import { button, draw, el, icon } from "./dom.js";
import { _ } from "./language.js";
import { canReplay } from "./replay.js";

const HOLD_SECONDS = 5; // for which a foul stays up over later plays, so that there is time to look
const HELD = ["foul", "race", "unsure"];
const TROUBLE = {
  lost: _("Check its cable, or the phone's screen. The game goes on when the picture is back."),
  frozen: _("Check the camera. The game goes on when the picture moves again."),
  dark: _("Turn on a light, or uncover the camera. The game goes on when the picture is back."),
  covered: _("Move whatever is in front of it. The game goes on when the piles are in view."),
};

const capital = (words) => words[0].toUpperCase() + words.slice(1);

export class Banner {
  /** The call that it shows, if any. */
  call;
  #element;
  #actions;
  #held = {};
  #timer;

  constructor(element, actions) {
    this.#element = element;
    this.#actions = actions;
  }

  show(state) {
    const call = this.#choose(state);
    const message = situation(state, call);
    this.call = message ? undefined : call;
    const shown = message ?? { tone: call.tone, ...wording(call, state), call };
    this.#element.hidden = Boolean(state.finish && !message);
    this.#element.dataset.tone = shown.tone;
    draw(this.#element, [shown, state.ended, state.stopped], () => [
      el("span", { class: "sign" }, icon(shown.icon ?? shown.tone)),
      el(
        "div",
        { class: "words" },
        el("p", { class: "title" }, shown.title),
        shown.detail && el("p", { class: "detail" }, shown.detail),
      ),
      el("div", { class: "buttons" }, this.#buttons(this.call, state)),
    ]);
  }

  #choose(state) {
    const calls = state.calls.filter((call) => !["camera", "hint"].includes(call.type));
    const doubtful = calls.findLast((call) => HELD.includes(call.tone) && call.reason !== "held" && !call.corrected);
    const key = doubtful && `${state.id} ${doubtful.id} ${doubtful.tone}`;
    if (key !== this.#held.key) {
      const isNews = doubtful && calls.at(-1).called - doubtful.called < HOLD_SECONDS;
      this.#held = { key, until: isNews ? performance.now() + HOLD_SECONDS * 1000 : 0 };
    }
    clearTimeout(this.#timer);
    const left = this.#held.until - performance.now();
    if (!(left > 0) || ["win", "stall"].includes(calls.at(-1).tone)) return calls.at(-1);
    this.#timer = setTimeout(() => this.show(state), left);
    return doubtful;
  }

  #buttons(call, state) {
    const act = (label, name, attributes) =>
      button(label, () => this.#actions[name](call), { "data-key": name, ...attributes });
    if (state.paused) return act(_("Go on"), "pause", { icon: "play", class: "primary" });
    const again = state.ended && !state.stopped && act(_("Play it again"), "again", { icon: "stall", class: "primary" });
    if (!call) return again;
    if (call.type === "misdeal") return [again, act(_("Count this round"), "remove", { icon: "undo" })];
    if (isUnowned(call)) return [again, owners(call, this.#actions), act(_("Correct"), "correct", { icon: "edit" })];
    return [
      again,
      canReplay(call) && act(_("Replay"), "replay", { icon: "play" }),
      call.type === "play" && call.verdict !== "legal" && act(_("It was legal"), "legal", { icon: "legal" }),
      canCorrect(call) && act(_("Correct"), "correct", { icon: "edit" }),
    ];
  }
}

/** A button for each player whose card it may have been. */
export function owners(call, actions) {
  return call.players.map(({ seat, name }) =>
    button(_("It was {name}", { name }), () => actions.give(call, seat), { class: "owner", "data-key": `give-${seat}` }),
  );
}

/** Whatever matters more than the last call. */
function situation(state, call) {
  if (state.paused) return { tone: "stall", icon: "pause", title: _("Paused"), detail: _("Nothing is being watched or recorded.") };
  if (state.trouble && state.trouble.kind !== "poor") {
    return { tone: "camera", title: state.trouble.words, detail: TROUBLE[state.trouble.kind] };
  }
  if (state.waiting && state.source.kind === "phone") {
    return { tone: "camera", icon: "phone", title: _("Waiting for the phone"), detail: _("Its QR code is under Set up.") };
  }
  if (state.source.kind === "nocamera") {
    return { tone: "camera", icon: "no-video", title: _("No camera is on"), detail: _("Pick one under Set up.") };
  }
  if (call && (state.round || call.type === "misdeal")) return null;
  if (state.ended) return { tone: "plain", title: _("No game was found"), detail: _("The video has ended.") };
  return { tone: "plain", title: _("Ready when you are"), detail: _("Deal, and turn up the centre cards. The round starts by itself.") };
}

function wording(call, state) {
  const name = call.players.find((player) => player.seat === call.player)?.name;
  const gentle = state.in_play.children;
  if (isUnowned(call)) return { title: _("Not sure whose"), detail: capital(call.words) };
  if (call.type === "misdeal") return { title: _("No round"), detail: capital(call.words) };
  if (call.tone === "unsure") return { title: _("Not sure"), detail: call.words };
  if (call.tone === "foul" && name) return { title: gentle ? _("Oops, {name}", { name }) : _("Foul, {name}", { name }), detail: call.words };
  if (call.tone === "race" && name) return { title: gentle ? _("So close!") : _("Too late, {name}", { name }), detail: call.words };
  if (call.type === "stall") {
    return { title: call.reason === "no_side_piles" ? _("Shuffle the centre piles") : _("Flip!"), detail: _("Nobody can play.") };
  }
  if (call.type === "round_over") return { title: _("Who won round {n}?", { n: call.round }), detail: _("The referee could not tell. Tap the winner's name.") };
  if (call.seconds !== undefined) return { title: capital(call.words), detail: !state.ended && _("Deal again for another try.") };
  if (call.type === "round_won") {
    const title = name ? _("{name} wins round {n}", { name, n: call.round }) : capital(call.words);
    return { title, detail: name && title !== call.words ? call.words : !state.ended && _("Deal again for the next round.") };
  }
  return { title: call.player ? call.words : capital(call.words) };
}

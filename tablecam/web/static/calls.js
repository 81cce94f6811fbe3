// The last call, in large type, and the list of those before it.

import { canCorrect, isUnowned } from "./correct.js";
import { button, draw, el, icon } from "./dom.js";
import { canReplay } from "./replay.js";

const HOLD_SECONDS = 5; // for which a foul stays up over later plays, so that there is time to look
const HELD = ["foul", "race", "unsure"];
const TITLES = { foul: "Foul", race: "Too late", unsure: "Not sure" };
const TROUBLE = {
  lost: "Check its cable, or the phone's screen. The game goes on when the picture is back.",
  frozen: "Check the camera. The game goes on when the picture moves again.",
  dark: "Turn on a light, or uncover the camera. The game goes on when the picture is back.",
  covered: "Move whatever is in front of it. The game goes on when the piles are in view.",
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
    this.#element.dataset.tone = shown.tone;
    draw(this.#element, [shown, state.ended, state.players.map(({ name }) => name)], () => [
      el("span", { class: "sign" }, icon(shown.icon ?? shown.tone)),
      el(
        "div",
        { class: "words" },
        el("p", { class: "title" }, el("bdi", {}, shown.title)),
        shown.detail && el("p", { class: "detail" }, el("bdi", {}, shown.detail)),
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
    if (state.paused) return act("Go on", "pause", { icon: "play", class: "primary" });
    const again = state.ended && !state.stopped && act("Play it again", "again", { icon: "stall", class: "primary" });
    if (!call) return again;
    if (call.type === "misdeal") return [again, act("Count this round", "remove", { icon: "undo" })];
    if (isUnowned(call)) return [again, owners(call, state.players, this.#actions), act("Correct", "correct", { icon: "edit" })];
    return [
      again,
      canReplay(call) && act("Replay", "replay", { icon: "play" }),
      call.type === "play" && call.verdict !== "legal" && act("It was legal", "legal", { icon: "legal" }),
      canCorrect(call) && act("Correct", "correct", { icon: "edit" }),
    ];
  }
}

/** A button for each player whose card it may have been. */
function owners(call, players, actions) {
  return players.map(({ seat, name }) =>
    button(`It was ${name}`, () => actions.give(call, seat), { class: "owner", "data-key": `give-${seat}` }),
  );
}

/** Whatever matters more than the last call. */
function situation(state, call) {
  if (state.paused) return { tone: "stall", icon: "pause", title: "Paused", detail: "Nothing is being watched or recorded." };
  if (state.trouble && state.trouble.kind !== "poor") {
    return { tone: "camera", title: state.trouble.words, detail: TROUBLE[state.trouble.kind] };
  }
  if (state.waiting && state.source.kind === "phone") {
    return { tone: "camera", icon: "phone", title: "Waiting for the phone", detail: "Its QR code is under Set up." };
  }
  if (call) return null;
  if (state.ended) return { tone: "plain", title: "No game was found", detail: "The video has ended." };
  return { tone: "plain", title: "Ready when you are", detail: "Deal, and turn up the centre cards. The round starts by itself." };
}

function wording(call, state) {
  const name = state.players.find((player) => player.seat === call.player)?.name;
  if (isUnowned(call)) return { title: "Not sure whose", detail: capital(call.words) };
  if (call.type === "misdeal") return { title: "No round", detail: capital(call.words) };
  if (call.tone in TITLES) {
    return { title: name && call.tone !== "unsure" ? `${TITLES[call.tone]}, ${name}` : TITLES[call.tone], detail: call.words };
  }
  if (call.type === "stall") {
    return { title: call.reason === "no_side_piles" ? "Shuffle the centre piles" : "Flip!", detail: "Nobody can play." };
  }
  const next = call.type === "match_won" ? "match" : "round";
  if (call.tone === "win") {
    const title = call.type === "round_won" && name ? `${name} wins round ${call.round}` : call.words;
    const detail = title !== call.words ? call.words : state.ended ? null : `Deal again for the next ${next}.`;
    return { title, detail };
  }
  return { title: call.player ? call.words : capital(call.words) };
}

/** The house rules that the referee has asked about. Each stays up until it is answered. */
export function showHints(element, hints, actions) {
  draw(element, hints, () =>
    hints.map((hint) =>
      el(
        "div",
        { class: "notice", "data-tone": hint.tone },
        icon(hint.tone),
        el("p", {}, el("b", {}, hint.question), " Until you say, such cards are not called as fouls."),
        button("Yes, turn it on", () => actions.turnOn(hint), { class: "primary", "data-key": `yes-${hint.id}` }),
        button("No", () => actions.remove(hint), { "data-key": `no-${hint.id}` }),
      ),
    ),
  );
}

export function showCalls(list, { calls, players }, actions) {
  // Rows keep their place in the page, so that a tap or the keyboard's focus survives a new call.
  const rows = new Map([...list.children].map((row) => [Number(row.dataset.id), row]));
  const ids = new Set(calls.map((call) => call.id));
  for (const [id, row] of rows) if (!ids.has(id)) row.remove();
  calls.toReversed().forEach((call, index) => {
    const row = rows.get(call.id) ?? el("li", { "data-id": call.id });
    row.dataset.tone = call.tone;
    const act = (label, name, sign) =>
      button(null, () => actions[name](call), {
        icon: sign, class: "quiet", "data-key": name, title: label, "aria-label": `${label}: ${call.words}`,
      });
    const owned = isUnowned(call) && players.map(({ seat, name }) => ({ seat, name }));
    draw(row, [call, owned], () => [
      icon(call.tone),
      el("p", {}, el("time", {}, call.clock), " ", el("bdi", {}, call.words)),
      canReplay(call) && act("Replay", "replay", "play"),
      canCorrect(call) && act("Correct", "correct", "edit"),
      owned && el("div", { class: "owners" }, owners(call, owned, actions)),
    ]);
    if (list.children[index] !== row) list.insertBefore(row, list.children[index] ?? null);
  });
}

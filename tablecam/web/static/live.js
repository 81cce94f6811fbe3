// The live page: follows the server's state, and sends it what people tap and type.

import { stayAwake } from "./awake.js";
import { leaveCalibration, teach } from "./calibrate-card.js";
import { Banner, showCalls, showHints } from "./calls.js";
import { CorrectionDialog, answer, canCorrect } from "./correct.js";
import { button, byId, draw, el, icon, post, toast } from "./dom.js";
import { listenForKeys, showKeys } from "./keys.js";
import { follow } from "./picture.js";
import { Replay, canReplay } from "./replay.js";
import { showScore } from "./score.js";
import { Setup } from "./setup.js";
import { Voice } from "./voice.js";

const AGAIN = "Later calls were judged again.";
const DONE = {
  amend: `Corrected. ${AGAIN}`,
  remove: `Removed. ${AGAIN}`,
  add: `Added. ${AGAIN}`,
  flip: `Corrected. ${AGAIN}`,
  winner: `Winner named. ${AGAIN}`,
  void: "The round counts for nothing.",
  rule: "The rule is on, and the round was judged again.",
};
const MOMENTS = 12; // earlier plays offered as the place of a missed one
const JUST_BEFORE = 0.05;
const NO_ANSWER = "tablecam is not answering, so nothing is being refereed. Trying again…";
const SHUT_OUT = "This page is from an earlier game. Open the address that tablecam printed in the terminal.";

let state;
let heard;
let connected = true;

const voice = new Voice(() => state && showSound());
const dialog = new CorrectionDialog(correct);
const replay = new Replay((call) => actions.correct(call));
const setup = new Setup(() => go("table"));

const table = () => ({ players: state.players, piles: state.tops.length || state.in_play.players, jokers: state.in_play.jokers, teach });
const lastPlay = () => (banner.call?.type === "play" ? banner.call : state.calls.findLast((call) => call.type === "play"));
const amend = (call, fields) => call && correct(answer("amend", call, fields));
const shownOr = (fits) => (banner.call && fits(banner.call) ? banner.call : state.calls.findLast(fits));

const actions = {
  replay: (call = shownOr(canReplay)) => call && replay.open(call),
  correct: (call = shownOr(canCorrect)) => call && dialog.amend(call, table()),
  legal: (call = lastPlay()) => amend(call, { verdict: "legal" }),
  foul: (call = lastPlay()) => amend(call, { verdict: "illegal" }),
  nextPlayer(call = lastPlay()) {
    const seats = state.players.map((player) => player.seat);
    amend(call, { player: seats[(seats.indexOf(call?.player) + 1) % seats.length] });
  },
  give: (call, player) => amend(call, { player }),
  remove: (call = lastPlay()) => call && correct(answer("remove", call)),
  turnOn: (hint) => correct(answer("rule", hint)),
  add() {
    const round = state.calls.slice(state.calls.findLastIndex((call) => call.type === "round_start") + 1);
    const later = round.filter((call) => ["play", "flip", "round_won"].includes(call.type)).slice(-MOMENTS).reverse();
    dialog.add(null, table(), later.map((call) => [call.t - JUST_BEFORE, `Before ${call.clock}, ${call.words}`]));
  },
  winner: () => dialog.winner(null, table()),
  undo: () => state.can_undo && correct({ action: "undo" }),
  pause: () => state.ended || post("/api/pause", { paused: !state.paused }),
  swap: () => post("/api/marks", { seats: state.players.map((_, index, all) => all[(index + 1) % all.length].seat) }),
  mute: () => voice.toggle(),
  video: () => post("/api/video", { wanted: !state.video_wanted }),
  again: () => post("/api/new-game"),
  help: showKeys,
};
const banner = new Banner(byId("banner"), actions);

async function correct(correction) {
  if (!(await post("/api/correct", correction))) return;
  const laid = correction.card && state.calls.some((call) => call.id === correction.id && "card" in call);
  const toDeck = laid ? [button("Add to the deck", () => teach(correction))] : [];
  if (correction.action === "undo") toast("The last correction is undone.");
  else toast(DONE[correction.action], button("Undo", () => actions.undo()), ...toDeck);
}

function go(view) {
  history.replaceState(null, "", `#${view}`);
  show();
}

function receive(next) {
  const before = state;
  state = next;
  if (!before && state.source.kind === "nocamera") post("/api/wake");
  const sameGame = before?.id === state.id;
  // A card that was laid to aim the camera must not set off calls.
  const aiming = location.hash === "#setup" && !state.under_way;
  const news = sameGame && !aiming ? state.news.filter((item) => item.serial > heard) : [];
  heard = state.news.at(-1)?.serial ?? 0;
  for (const item of news) {
    voice.announce(item);
    byId("said").textContent = item.words;
  }
  const needsAiming = !state.under_way && state.source.kind !== "playback";
  if (sameGame && state.under_way && !before.under_way) go("table");
  else if (!location.hash) go(needsAiming ? "setup" : "table");
  else show();
}

function show() {
  if (!state) return;
  const settingUp = location.hash === "#setup";
  byId("table").hidden = settingUp;
  byId("setup").hidden = !settingUp;
  showScore(state);
  banner.show(state);
  showCalls(byId("calls"), state, actions);
  showHints(byId("hints"), state.hints, actions);
  setup.show(state, settingUp);
  showControls();
  showNotices(settingUp);
}

function showSound() {
  showControls();
  showNotices(location.hash === "#setup");
}

function showControls() {
  const { paused, ended, can_undo, demo, video_wanted } = state;
  const recording = state.filming && !paused && !ended && !state.stopped && connected;
  const video = !video_wanted ? "Video off" : recording ? "Recording" : "Video on";
  const settingUp = location.hash === "#setup";
  const sound = voice.muted ? ["Muted", "muted"] : voice.blocked ? ["Turn sound on", "muted"] : ["Sound", "sound"];
  const control = (label, name, onclick, more) =>
    button(label, () => onclick(), { icon: name, class: "quiet", "data-key": onclick.name, "aria-label": label, ...more });
  const view = () => go(settingUp ? "table" : "setup");
  draw(byId("controls"), [sound, paused, ended, can_undo, settingUp, video], () => [
    !demo &&
      control(video, video_wanted ? (recording ? "recording" : "camera") : "no-video", actions.video, {
        id: "video-switch",
        role: "switch",
        "aria-checked": String(video_wanted),
        "data-recording": recording,
        title: video_wanted ? "The table is filmed once cards lie on it. Press to stop." : "Press to film the table.",
      }),
    control(...sound, actions.mute, voice.blocked && !voice.muted && { class: "primary labelled" }),
    !settingUp && [
      control(paused ? "Go on" : "Pause", paused ? "play" : "pause", actions.pause, { disabled: ended }),
      control("Undo", "undo", actions.undo, { disabled: !can_undo }),
    ],
    control("Swap seats", "swap", actions.swap),
    control(settingUp ? "Scoreboard" : "Set up", settingUp ? "plain" : "setup", view),
    control(null, "keys", actions.help, { "aria-label": "Keys", id: "keys-button" }),
  ]);
  byId("status").textContent = demo ? "Demo: a simulated game" : "";
}

function showNotices(settingUp) {
  const notices = [
    state.stopped && `tablecam has stopped.${state.demo ? "" : " To go on with this match: tablecam live --resume"}`,
    !state.stopped && !connected && (events.readyState === events.CLOSED ? SHUT_OUT : NO_ANSWER),
    state.warning,
    (settingUp || !state.under_way) && voice.advice,
    !settingUp && state.view.advice.find((advice) => advice.topic !== "no_cards"),
  ].filter(Boolean);
  draw(byId("notices"), notices, () =>
    notices.map((notice) =>
      notice.topic ? setup.advice(notice) : el("p", { class: "notice", "data-tone": "foul" }, icon("warning"), notice),
    ),
  );
}

byId("additions").append(
  button("Missed play", () => actions.add(), { icon: "add", "aria-label": "Add a missed play" }),
  button("Winner", () => actions.winner(), { icon: "win", "aria-label": "Name the winner, or void the round" }),
);
listenForKeys(actions, () => state && location.hash !== "#setup");
addEventListener("hashchange", show);
addEventListener("pageshow", leaveCalibration);
const running = () => connected && state && !state.stopped;
follow(byId("piles-picture"), "/api/piles", () => running() && !byId("table").hidden);
follow(byId("overview-picture"), "/api/overview", () => running() && !byId("setup").hidden);

const events = new EventSource("/api/events");
events.onmessage = (event) => {
  connected = true;
  receive(JSON.parse(event.data));
};
events.onerror = () => {
  connected = false;
  show();
};

stayAwake();

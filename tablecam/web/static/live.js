// The live page: follows the server's state, and sends it what people tap and type.

import { stayAwake } from "./awake.js";
import { Banner } from "./banner.js";
import { leaveCalibration, teach } from "./calibrate-card.js";
import { CallList } from "./call-list.js";
import { showControls } from "./controls.js";
import { CorrectionDialog, answer, canCorrect } from "./correct.js";
import { ask, button, byId, draw, el, icon, isTyping, post, toast } from "./dom.js";
import { followEvents } from "./events.js";
import { endEvening } from "./evening.js";
import { Finish, turnWords } from "./finish.js";
import { fitWords } from "./fit.js";
import { showHints } from "./hints.js";
import { listenForKeys, showKeys } from "./keys.js";
import { _, switchedLanguage } from "./language.js";
import { saveMoment } from "./moment.js";
import { follow } from "./picture.js";
import { rename } from "./rename.js";
import { Replay, canReplay } from "./replay.js";
import { showScore } from "./score.js";
import { Setup } from "./setup.js";
import { shareScoreboard } from "./share.js";
import { Voice } from "./voice.js";

const DONE = {
  amend: _("Corrected. Later calls were judged again."),
  remove: _("Removed. Later calls were judged again."),
  add: _("Added. Later calls were judged again."),
  flip: _("Corrected. Later calls were judged again."),
  winner: _("The winner is named."),
  void: _("The round counts for nothing."),
  rule: _("The rule is on, and the round was judged again."),
};
const MOMENTS = 12; // earlier plays offered as the place of a missed one
const JUST_BEFORE = 0.05;
const NO_ANSWER = _("tablecam is not answering, so nothing is being refereed. Trying again…");
const SHUT_OUT = _("This address is out of date. Start tablecam again, and it opens its page.");

let state;
let heard;
let connected = true;
let shutOut = false;

const voice = new Voice(() => show());
const dialog = new CorrectionDialog(correct);
const replay = new Replay((call) => actions.correct(call), (call) => actions.save(call));
const setup = new Setup(() => go("table"));

/** A call's players are those of its round, who may have left the table since. */
const table = (call = state.calls.at(-1)) => ({ players: (call ?? state).players, piles: state.tops.length || state.in_play.piles, jokers: state.in_play.jokers, teach });
const lastPlay = () => (banner.call?.type === "play" ? banner.call : state.calls.findLast((call) => call.type === "play"));
const amend = (call, fields) => call && correct(answer("amend", call, fields));
const shownOr = (fits) => (banner.call && fits(banner.call) ? banner.call : state.calls.findLast(fits));

const actions = {
  replay: (call = shownOr(canReplay)) => call && replay.open(call),
  correct: (call = shownOr(canCorrect)) => call && dialog.amend(call, table(call)),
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
    dialog.add(null, table(), later.map((call) => [call.t - JUST_BEFORE, _("Before {time}, {call}", { time: call.clock, call: call.words })]));
  },
  async winner() {
    const matches = await ask("/api/rounds");
    if (matches?.length) dialog.rounds(matches, (match) => rename(routesOf(match), match, () => toast(_("The names are put right."))));
    else if (matches) toast(_("No round has started, so there is nothing to correct."));
  },
  settle: correct,
  undo: () => state.corrections && correct({ action: "undo" }),
  pause: () => state.ended || post("/api/pause", { paused: !state.paused }),
  async swap() {
    const seats = state.players.map((_player, index, all) => all[(index + 1) % all.length].seat);
    const names = Object.fromEntries(state.players.map(({ name, named }, index) => [seats[index], named ? name : ""]));
    if (!(await post("/api/marks", { seats })) || !state.written_down.match.length) return;
    const putRight = async () => (await post("/api/players", { t: state.calls.at(-1).t, names })) && toast(_("The names are put right."));
    toast(_("Rounds that were won stay with the players."), button(_("No, the names were the wrong way round"), putRight));
  },
  end: () => endEvening(state),
  mute: () => voice.toggle(),
  video: () => post("/api/video", { wanted: !state.video_wanted }),
  again: () => post("/api/new-game"),
  ownGame: () => post("/api/own-game"),
  next: () => post("/api/next-match"),
  save: (call = shownOr(canReplay)) => call && saveMoment(`/api/moments/${call.id}`),
  share: shareScoreboard,
  view: () => go(location.hash === "#setup" ? "table" : "setup"),
  help: showKeys,
};
const banner = new Banner(byId("banner"), actions);
const calls = new CallList(actions);
const finish = new Finish(actions);

/** An earlier game of the evening is changed as its own page would change it. */
const routesOf = ({ record }) => (record ? `/api/games/${encodeURIComponent(record)}` : "/api");

async function correct(correction) {
  if (!(await post(`${routesOf(correction)}/correct`, correction))) return;
  const laid = correction.card && state.calls.some((call) => call.id === correction.id && "card" in call);
  const toDeck = laid ? [button(_("Add to the deck"), () => teach(correction))] : [];
  if (correction.action === "undo") toast(_("The last correction is undone."));
  else toast(DONE[correction.action], button(_("Undo"), () => correct({ action: "undo", record: correction.record })), ...toDeck);
}

function go(view) {
  // On a phone, Set up is left from the foot of a long page.
  if (location.hash !== `#${view}`) scrollTo(0, 0);
  history.replaceState(null, "", `#${view}`);
  show();
}

/** Whether somebody followed a link here from another page of the app, and did not just reload this one. */
function cameToPlay() {
  const followed = performance.getEntriesByType("navigation")[0]?.type === "navigate";
  return followed && document.referrer.startsWith(location.origin) && !switchedLanguage;
}

function receive(next) {
  const before = state;
  state = next;
  const leftDemo = before?.demo && !state.demo;
  if ((!before || leftDemo) && state.source.kind === "nocamera") post("/api/wake");
  if (leftDemo) history.replaceState(null, "", "#setup");
  if (!before && state.demo && state.ended && cameToPlay()) actions.ownGame();
  const sameGame = before?.id === state.id;
  // A card that was laid to aim the camera must not set off calls.
  const aiming = location.hash === "#setup" && !state.under_way;
  const news = sameGame && !aiming ? state.news.filter((item) => item.serial > heard) : [];
  heard = state.news.at(-1)?.serial ?? 0;
  // The next deal seats them by itself, so players who are not looking must hear of it.
  if (news.some(({ tone }) => tone === "win")) news.push(...(state.finish?.next ?? []).map((turn) => ({ tone: "turn", words: turnWords(turn) })));
  for (const item of news) {
    voice.announce(item);
    byId("said").textContent = item.words;
  }
  const needsAiming = !state.under_way && state.source.kind !== "playback";
  // Were the form to vanish under somebody's fingers, the rest of a name would be taken for hotkeys.
  if (sameGame && state.under_way && !before.under_way && !isTyping()) go("table");
  else if (!location.hash) go(needsAiming ? "setup" : "table");
  else show();
}

function show() {
  if (!state) return;
  const settingUp = location.hash === "#setup";
  byId("table").hidden = settingUp;
  byId("setup").hidden = !settingUp;
  byId("end-evening").hidden = state.demo || state.stopped || !state.under_way;
  showScore(state);
  banner.show(state);
  finish.show(state);
  fitWords(byId("table"), "#banner .title, #result h2 span");
  calls.show(state);
  showHints(byId("hints"), state, actions);
  setup.show(state, settingUp);
  showControls(state, { settingUp, connected, voice }, actions);
  showNotices(settingUp);
  byId("own-game").hidden = !state.demo || state.stopped;
}

function showNotices(settingUp) {
  const notices = [
    state.stopped && _("tablecam has stopped."),
    state.stopped && state.under_way && !state.demo && _("To go on with this evening: {command}", { command: "tablecam live --resume" }),
    !state.stopped && !connected && (shutOut ? SHUT_OUT : NO_ANSWER),
    state.warning,
    (settingUp || !state.under_way) && voice.advice,
    !settingUp && state.view.advice.find((advice) => advice.topic !== "no_cards"),
  ].filter(Boolean);
  draw(byId("notices"), [notices, state.event_notices], () => [
    state.event_notices.map(({ tone, words, event, address }) =>
      el("p", { class: "notice", "data-tone": tone }, el("span", {}, el("a", { href: address }, el("bdi", {}, event)), " · ", words)),
    ),
    notices.map((notice) =>
      notice.topic ? setup.advice(notice) : el("p", { class: "notice", "data-tone": "foul" }, icon("warning"), notice),
    ),
  ]);
}

byId("additions").append(
  button(_("Missed play"), () => actions.add(), { icon: "add", "aria-label": _("Add a missed play") }),
  button(_("Winner"), () => actions.winner(), { icon: "win", "aria-label": _("Name the winner, or void the round") }),
  button(_("End the evening"), () => actions.end(), { id: "end-evening" }),
);
byId("own-game").addEventListener("click", actions.ownGame);
listenForKeys(actions, () => state && location.hash !== "#setup");
addEventListener("hashchange", show);
addEventListener("pageshow", leaveCalibration);
const running = () => connected && state && !state.stopped;
follow(byId("piles-picture"), "/api/piles", () => running() && !byId("table").hidden);
follow(byId("overview-picture"), "/api/overview", () => running() && !byId("setup").hidden);

followEvents(
  "/api/events",
  (next) => {
    connected = true;
    receive(next);
  },
  (refused) => {
    [connected, shutOut] = [false, refused];
    show();
  },
);

stayAwake();

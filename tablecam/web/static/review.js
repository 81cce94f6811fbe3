// One past game's page. The server draws the report; this joins it to the video and to the corrections.

import { CorrectionDialog, answer, canCorrect } from "./correct.js";
import { ask, button, byId, draw, el, keyOf, post, toast } from "./dom.js";
import { _ } from "./language.js";
import { MarksOverlay } from "./marks.js";
import { saveMoment } from "./moment.js";
import { rename } from "./rename.js";
import { Player } from "./review-player.js";
import { sendVideo } from "./sending.js";

const NAME = byId("editor").dataset.name;
const GAME = `/api/games/${NAME}`;
const DONE = { undo: _("Undone."), void: _("The round counts for nothing."), rule: _("The rule is on, and the round was judged again.") };
const WORK = { copy: _("Making a copy that the browser can play"), pass: _("Refereeing the video again") };
const USUAL_ROUNDS = 3;
const POLL_MS = 400;
const ROUNDING = 0.002; // seconds by which a call's time and its frame's may differ

const video = byId("video");
const dialog = new CorrectionDialog(correct);
const overlay = new MarksOverlay(byId("picture"), moveMarks);
let state;
let player;
let chosen; // the call last jumped to, since several can share a frame
let timer;
let marks; // what has been dragged and not yet sent; undefined unless the marks are on show

const callOf = (id) => state.calls.find((call) => call.id === Number(id));
const now = () => player?.t ?? state.calls.at(-1)?.t ?? 0;
const latest = (list, t) => list.findLast((each) => each.t <= t + ROUNDING) ?? list[0];
const tableAt = (t) => ({ ...state.table, players: latest(state.rounds, t)?.players ?? [] });
const momentOf = (id) => `/games/${NAME}/moments/${id}`;
const refresh = async () => show(await ask(`${GAME}/state`));

function clock(t) {
  const hundredths = Math.round(t * 100);
  return `${Math.floor(hundredths / 6000)}:${((hundredths % 6000) / 100).toFixed(2).padStart(5, "0")}`;
}

function currentCall() {
  if (player && chosen?.frame === player.t && callOf(chosen.id)) return callOf(chosen.id);
  return state.calls.findLast((call) => call.t <= now() + ROUNDING);
}

function show(next) {
  if (!next) return;
  state = next;
  document.title = `${state.title} · tablecam`;
  const focused = document.activeElement.dataset.correct;
  // The server has escaped every name in it, and the page's policy would run no script from it.
  byId("report").innerHTML = state.report; // eslint-disable-line no-restricted-properties
  for (const clip of document.querySelectorAll("[data-clip]")) clip.src = `${momentOf(clip.dataset.clip)}.mp4`;
  for (const fix of document.querySelectorAll("[data-correct]")) fix.hidden = !canCorrect(callOf(fix.dataset.correct));
  if (focused) document.querySelector(`[data-correct="${focused}"]`)?.focus({ preventScroll: true });
  byId("undo").disabled = !state.corrections;
  byId("no-game").hidden = Boolean(state.report);
  for (const id of ["report", "undo", "download"]) byId(id).hidden = !state.report;
  for (const id of ["add", "winner", "names", "length"]) byId(id).hidden = !state.rounds.length;
  byId("why-no-game").replaceChildren(...state.no_game.map((words) => el("li", {}, words)));
  byId("length").hidden ||= state.length.time_trial;
  showLength(state.length);
  showVideo();
  showTools();
  showNow();
  if (state.news) toast(state.news);
  if (state.work) followWork();
}

function showLength({ best_of, first_to, open_ended, recorded, spit }) {
  const usual = recorded && !open_ended && !spit ? USUAL_ROUNDS : "";
  const now = first_to ? 2 * first_to - 1 : (best_of ?? usual);
  const lengths = new Map([["", recorded ? _("As long as the recording") : _("As usual")], [1, _("One round")]]);
  for (const rounds of [3, 5, 7, now].filter((each) => each > 1)) lengths.set(rounds, _("Best of {rounds}", { rounds }));
  const list = byId("length").querySelector("select");
  list.replaceChildren(...[...lengths].map(([value, words]) => new Option(words, value, false, value === now)));
}

async function changeLength({ target }) {
  show((await post(`${GAME}/length`, { best_of: Number(target.value) || null })) ?? state);
}

async function showVideo() {
  byId("no-video").hidden = state.video || Boolean(state.work);
  byId("player").hidden = byId("mark").hidden = byId("keys").hidden = !(state.video && player);
  byId("moved").hidden = !state.moved;
  byId("moved").firstChild.textContent = state.moved && _("If {file} has been moved, choose it here.", { file: state.moved });
  const frames = state.video && !player && (await ask(`${GAME}/frames`));
  if (!frames || player) return;
  player = new Player(video, frames);
  document.body.classList.add("filmed");
  video.src = `${GAME}/video`;
  showVideo();
  showNow();
}

async function findVideo({ target }) {
  if (!target.files.length) return;
  showWork(_("Copying the video"), 0);
  const sent = await sendVideo(target.files[0], { record: decodeURIComponent(NAME) }, (share) => (byId("progress").value = share));
  target.value = "";
  await refresh();
  if (sent.refusal) toast(sent.refusal);
}

function showWork(words, share) {
  byId("working").hidden = !words;
  byId("working").firstChild.textContent = words ?? "";
  byId("progress").value = share ?? 0;
}

function showTools() {
  showWork(WORK[state.work?.kind], state.work?.done);
  byId("marking").hidden = !marks;
  byId("pile-count").hidden = state.rounds.length > 0;
  byId("actions").hidden = state.work?.kind === "pass" || Boolean(marks);
  byId("picture").classList.toggle("marking", Boolean(marks));
  video.controls = !marks;
}

function showNow() {
  if (!player) return;
  const call = currentCall();
  byId("now").dataset.tone = call?.tone ?? "plain";
  draw(byId("now"), call ?? null, () => [
    el("time"),
    el("bdi", {}, call?.words ?? _("The game has not begun.")),
    call && canCorrect(call) && button(_("Edit"), () => amend(call), { "data-key": "correct" }),
    call && button(null, () => save(call), { icon: "save", "data-key": "save", "aria-label": _("Save this moment"), title: _("Save this moment") }),
  ]);
  byId("now").querySelector("time").textContent = clock(now());
  for (const row of document.querySelectorAll("[data-call]")) {
    row.classList.toggle("current", Number(row.dataset.call) === call?.id);
  }
}

function jump(call) {
  if (!player || !call) return;
  player.show(call.t);
  chosen = { id: call.id, frame: player.t };
  showNow();
}

function jumpBy(calls) {
  jump(state.calls[state.calls.indexOf(currentCall()) + calls]);
}

function amend(call) {
  if (!call || !canCorrect(call)) return;
  jump(call);
  dialog.amend(call, tableAt(call.t));
}

function save(call) {
  video.pause();
  if (call) saveMoment(momentOf(call.id));
}

function addPlay() {
  video.pause();
  const moments = player ? [] : state.calls.map((call) => [call.t + 0.01, _("After {time}: {call}", { time: call.clock, call: call.words })]);
  if (state.rounds.length) dialog.add(now(), tableAt(now()), moments);
}

async function correct(correction) {
  const next = await post(`${GAME}/correct`, correction);
  show(next);
  if (next) toast(DONE[correction.action] ?? _("Corrected. Later calls were judged again."));
}

function startMarking() {
  if (now() < state.views[0]?.[0]) player.show(state.views[0][0]);
  video.pause();
  marks = {};
  moveMarks({});
}

function moveMarks(moved) {
  Object.assign(marks, moved);
  const seen = state.rounds.length && (state.views.findLast(([since]) => since <= now()) ?? state.views[0])?.[1];
  const view = marks.piles || !seen ? { piles: [], side_piles: [], marked: marks.piles } : seen;
  const players = tableAt(now()).players.map(({ seat, name }, index) => ({ seat: marks.seats?.[index] ?? seat, name }));
  const piles = state.rounds.length ? state.table.piles : Number(byId("pile-count").querySelector("select").value);
  // The overlay does not redraw until the drag that told us has ended.
  setTimeout(() => overlay.show(view, players, piles));
  showTools();
}

async function applyMarks() {
  const next = await post(`${GAME}/marks?at=${now() + ROUNDING}`, marks);
  if (next) marks = undefined;
  show(next);
}

function cancelMarks() {
  marks = undefined;
  showTools();
}

async function followWork() {
  const asked = await ask(`${GAME}/work`);
  if (!asked) return;
  if (!asked.work) return refresh();
  byId("progress").value = asked.work.done;
  clearTimeout(timer);
  timer = setTimeout(followWork, POLL_MS);
}

const actions = {
  earlier: () => jumpBy(-1),
  later: () => jumpBy(1),
  back: () => player?.step(-1),
  forward: () => player?.step(1),
  slow: () => player && byId("slow").setAttribute("aria-pressed", player.toggleSlow()),
  add: addPlay,
  winner: () => state.rounds.length && dialog.winner(now(), tableAt(now())),
  names: () => rename(GAME, latest(state.matches, now()), refresh),
  undo: () => state.corrections && correct({ action: "undo", t: now() }),
  mark: startMarking,
  apply: applyMarks,
  cancel: cancelMarks,
};
const keys = {
  " ": () => player?.toggle(),
  arrowleft: actions.back,
  arrowright: actions.forward,
  p: actions.earlier,
  n: actions.later,
  s: actions.slow,
  c: () => amend(currentCall()),
  m: () => save(currentCall()),
  a: actions.add,
  w: actions.winner,
  u: actions.undo,
};

function pressed(event) {
  const action = keys[keyOf(event).toLowerCase()];
  const busy = marks || document.querySelector("dialog[open]") || event.target.closest("input, select");
  const elsewhere = event.ctrlKey || event.metaKey || event.altKey || busy;
  const presses = event.key === " " && event.target.closest("button:not(.when), summary, video");
  if (!action || elsewhere || presses) return;
  // The video's own controls would also act on an arrow key.
  event.preventDefault();
  event.stopPropagation();
  action();
}

function clicked(event) {
  const saved = event.target.closest("[data-save]")?.dataset.save;
  if (saved) return save(callOf(saved));
  const given = event.target.closest("[data-answer]")?.dataset;
  if (given) return correct(answer(given.answer, callOf(given.id), { player: given.player }));
  const { correct: edit, jump: id, call } = event.target.closest("[data-correct], [data-jump], [data-call]")?.dataset ?? {};
  if (edit) amend(callOf(edit));
  else jump(callOf(id ?? call));
}

async function start() {
  await refresh();
  if (!state) return;
  for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
  byId("report").addEventListener("click", clicked);
  byId("moved").addEventListener("change", findVideo);
  byId("length").addEventListener("change", changeLength);
  byId("pile-count").addEventListener("change", () => moveMarks({ piles: undefined }));
  document.addEventListener("keydown", pressed, { capture: true });
  video.addEventListener("resize", () => byId("picture").style.setProperty("--shape", video.videoWidth / video.videoHeight));
  video.addEventListener("error", () => toast(_("This browser cannot play the video. Try Chrome, Edge, Firefox or Safari.")));
  for (const event of ["timeupdate", "seeking"]) video.addEventListener(event, showNow);
}

start();

// The page of `review --open`. The server draws the report; this joins it to the video and to the corrections.

import { CorrectionDialog, answer, canCorrect } from "./correct.js";
import { ask, button, byId, draw, el, post, toast } from "./dom.js";
import { MarksOverlay } from "./marks.js";
import { Player } from "./review-player.js";

const DONE = { undo: "Undone.", void: "The round counts for nothing.", rule: "The rule is on, and the round was judged again." };
const POLL_MS = 400;
const ROUNDING = 0.002; // seconds by which a call's time and its frame's may differ

const video = byId("video");
const dialog = new CorrectionDialog(correct);
const overlay = new MarksOverlay(byId("picture"), moveMarks);
let state;
let player;
let chosen; // the call last jumped to, since several can share a frame
let marks; // what has been dragged and not yet sent; undefined unless the marks are on show

const callOf = (id) => state.calls.find((call) => call.id === Number(id));
const now = () => player?.t ?? state.calls.at(-1)?.t ?? 0;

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
  document.title = `${state.title} · tablecam review`;
  const focused = document.activeElement.dataset.correct;
  // The server has escaped every name in it, and the page's policy would run no script from it.
  byId("report").innerHTML = state.report;
  for (const fix of document.querySelectorAll("[data-correct]")) fix.hidden = !canCorrect(callOf(fix.dataset.correct));
  if (focused) document.querySelector(`[data-correct="${focused}"]`)?.focus({ preventScroll: true });
  byId("undo").disabled = !state.corrections;
  showTools();
  showNow();
  if (state.news) toast(state.news);
  if (state.progress !== null) followPass();
}

function showTools() {
  const working = state.progress !== null;
  byId("working").hidden = !working;
  byId("marking").hidden = !marks;
  byId("actions").hidden = working || Boolean(marks);
  byId("picture").classList.toggle("marking", Boolean(marks));
  video.controls = !marks;
}

function showNow() {
  if (!player) return;
  const call = currentCall();
  byId("now").dataset.tone = call?.tone ?? "plain";
  draw(byId("now"), call ?? null, () => [
    el("time"),
    el("bdi", {}, call?.words ?? "The game has not begun."),
    call && canCorrect(call) && button("Edit", () => amend(call), { "data-key": "correct" }),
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
  dialog.amend(call, state.table);
}

function addPlay() {
  video.pause();
  const moments = player ? [] : state.calls.map((call) => [call.t + 0.01, `After ${call.clock}: ${call.words}`]);
  dialog.add(now(), state.table, moments);
}

async function correct(correction) {
  const next = await post("/correct", correction);
  show(next);
  if (next) toast(DONE[correction.action] ?? "Corrected. Later calls were judged again.");
}

function startMarking() {
  if (now() < state.views[0]?.[0]) player.show(state.views[0][0]);
  video.pause();
  marks = {};
  moveMarks({});
}

function moveMarks(moved) {
  Object.assign(marks, moved);
  const seen = (state.views.findLast(([since]) => since <= now()) ?? state.views[0])?.[1];
  const view = marks.piles || !seen ? { piles: [], side_piles: [], marked: marks.piles } : seen;
  const players = state.table.players.map(({ seat, name }, index) => ({ seat: marks.seats?.[index] ?? seat, name }));
  // The overlay does not redraw until the drag that told us has ended.
  setTimeout(() => overlay.show(view, players, state.table.piles));
  showTools();
}

async function stopMarking(send) {
  const asked = marks;
  marks = undefined;
  showTools();
  if (send) show(await post("/marks", asked));
}

async function followPass() {
  const pass = await ask("/progress");
  if (pass?.progress === null) return show(await ask("/state"));
  if (!pass) return;
  byId("progress").value = pass.progress;
  setTimeout(followPass, POLL_MS);
}

const actions = {
  earlier: () => jumpBy(-1),
  later: () => jumpBy(1),
  back: () => player?.step(-1),
  forward: () => player?.step(1),
  slow: () => player && byId("slow").setAttribute("aria-pressed", player.toggleSlow()),
  add: addPlay,
  winner: () => dialog.winner(now(), state.table),
  undo: () => state.corrections && correct({ action: "undo", t: now() }),
  mark: startMarking,
  apply: () => stopMarking(true),
  cancel: () => stopMarking(false),
};
const keys = {
  " ": () => player?.toggle(),
  arrowleft: actions.back,
  arrowright: actions.forward,
  p: actions.earlier,
  n: actions.later,
  s: actions.slow,
  c: () => amend(currentCall()),
  a: actions.add,
  w: actions.winner,
  u: actions.undo,
};

function pressed(event) {
  const action = keys[event.key.toLowerCase()];
  const elsewhere = event.ctrlKey || event.metaKey || event.altKey || marks || document.querySelector("dialog[open]");
  const presses = event.key === " " && event.target.closest("button:not(.when), summary, video");
  if (!action || elsewhere || presses) return;
  // The video's own controls would also act on an arrow key.
  event.preventDefault();
  event.stopPropagation();
  action();
}

function clicked(event) {
  const given = event.target.closest("[data-answer]")?.dataset;
  if (given) return correct(answer(given.answer, callOf(given.id), { player: given.player }));
  const { correct: edit, jump: id, call } = event.target.closest("[data-correct], [data-jump], [data-call]")?.dataset ?? {};
  if (edit) amend(callOf(edit));
  else jump(callOf(id ?? call));
}

async function start() {
  show(await ask("/state"));
  if (!state) return;
  for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
  byId("report").addEventListener("click", clicked);
  document.addEventListener("keydown", pressed, { capture: true });
  const frames = state.video && (await ask("/frames"));
  byId("no-video").hidden = Boolean(frames);
  byId("player").hidden = byId("mark").hidden = byId("keys").hidden = !frames;
  if (!frames) return;
  player = new Player(video, frames);
  document.body.classList.add("filmed");
  video.addEventListener("resize", () => byId("picture").style.setProperty("--shape", video.videoWidth / video.videoHeight));
  video.addEventListener("error", () => toast("This browser cannot play the video. Try Chrome, Edge, Firefox or Safari."));
  for (const event of ["timeupdate", "seeking"]) video.addEventListener(event, showNow);
  video.src = "/video";
  showNow();
}

start();

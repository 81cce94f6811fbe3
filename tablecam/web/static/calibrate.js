// Teaching a deck: name it, show the cards, answer the doubts, and play with it.

import { sendPhoto } from "./calibrate-photos.js";
import { askName, cardButton, nameOf, showSheet, sign, specimen } from "./calibrate-sheet.js";
import { button, byId, draw, el, icon, post } from "./dom.js";
import { follow } from "./picture.js";

const LOOK_EVERY = 120; // milliseconds
const LISTED = 13; // cards; of more, only the number is given
const CARDS = 52;

let state;
let table;
let cameraWanted = true;
let busy = null;
let problems = [];
let turn = Promise.resolve();

const hasCamera = () => table && table.source.kind !== "playback";
const watching = () => Boolean(state?.stage === "show" && hasCamera() && cameraWanted);
const notice = (tone, name, ...words) => el("p", { class: "notice", "data-tone": tone }, icon(name), el("span", {}, words));
const percent = (right, views) => `${Math.floor((1000 * right) / views) / 10}%`;

/** Requests go one at a time, so that an old state never follows a newer one. */
function inTurn(request) {
  turn = turn.then(request).then((next) => {
    state = next ?? state;
    show();
    return next;
  });
  return turn;
}

const send = (step, body) => inTurn(() => post(`/api/calibrate/${step}`, body));
const answer = (id, card) => send("answer", { id, card });
const rename = (id, code) => askName(id, code, (card) => answer(id, card));

async function look() {
  const body = JSON.stringify({ camera: watching() });
  const request = fetch("/api/calibrate/look", { method: "POST", headers: { "Content-Type": "application/json" }, body });
  const next = await request.then((response) => (response.ok ? response.json() : null)).catch(() => null);
  byId("offline").hidden = Boolean(next);
  return next;
}

async function whileBusy(words, work) {
  busy = words;
  show();
  await work();
  busy = null;
  show();
}

async function addPhotos(files) {
  if (busy || state?.stage !== "show") return;
  problems = [];
  for (const [at, file] of files.entries()) {
    const sent = () => sendPhoto(file, state.upload_limit).catch((error) => void problems.push(error.message));
    await whileBusy(`Looking at photo ${at + 1} of ${files.length}…`, () => inTurn(sent));
  }
}

function show() {
  if (!state) return;
  for (const step of byId("steps").children) step.ariaCurrent = step.dataset.stage === state.stage ? "step" : null;
  byId("naming").hidden = state.stage !== "name";
  byId("work").hidden = state.stage === "name";
  if (state.stage === "name") return showNaming();
  const showing = state.stage === "show";
  byId("showing").hidden = !showing;
  byId("deck-name").textContent = state.name;
  byId("count").textContent = `${CARDS - state.missing.length} of ${CARDS} cards`;
  showSheet(byId("sheet"), state.sheet, showing && rename);
  showSources();
  showDoubt(showing ? state.doubts : []);
  showSummary(showing);
  showResult(state.learned);
}

function showNaming() {
  draw(byId("known"), state.decks, (decks) => decks.map((deck) => el("option", { value: deck })));
  byId("existing").hidden = !namesake();
}

/** Many disks take two names that differ only in capitals for one. */
const namesake = () => state.decks.find((deck) => deck.toLowerCase() === byId("form").deck.value.trim().toLowerCase());

function showSources() {
  if (!watching()) byId("camera").hidden = true;
  draw(byId("no-camera"), [hasCamera(), cameraWanted], () => [
    !hasCamera() ? "A video is playing in place of a camera, so add photos." : cameraWanted ? "Waiting for the camera…" : "The camera is off.",
    !table?.demo && [" ", el("a", { href: "/play#setup" }, "Choose a camera or a phone")],
  ]);
  const toggle = () => {
    cameraWanted = !cameraWanted;
    show();
  };
  draw(byId("sources"), [hasCamera(), cameraWanted, Boolean(busy)], () => [
    button("Add photos", () => byId("files").click(), { icon: "add", disabled: Boolean(busy), "data-key": "photos" }),
    hasCamera() && button(cameraWanted ? "Stop looking" : "Look again", toggle, { icon: cameraWanted ? "pause" : "camera", "data-key": "camera" }),
  ]);
  draw(byId("problems"), [...problems, ...state.warnings], (all) => all.map((words) => notice("camera", "warning", words)));
}

function showDoubt(doubts) {
  draw(byId("doubt"), [doubts[0], doubts.length], () => {
    if (!doubts.length) return [];
    const { id, guesses } = doubts[0];
    const guess = (code, at) => cardButton(code, () => answer(id, code), { class: at === 0 && "primary", "data-key": at });
    return [
      specimen(id),
      el(
        "div",
        {},
        el("h2", {}, `Is this the ${nameOf(guesses[0])}?`, doubts.length > 1 && el("span", { class: "hint" }, ` ${doubts.length} to ask about`)),
        el("div", { class: "row" }, guesses.map(guess)),
        el("div", { class: "row" }, button("Another card…", () => rename(id, null)), button("Leave it out", () => answer(id, null))),
      ),
    ];
  });
}

function showSummary(showing) {
  const { missing, doubled, doubts, can_learn } = state;
  const list = (codes) => (codes.length > LISTED ? `${codes.length} cards` : el("span", { class: "signs" }, codes.map(sign)));
  draw(byId("summary"), [missing, doubled, doubts.length, can_learn, showing], () => [
    !missing.length && notice("win", "legal", "Every card is here."),
    missing.length > 0 && can_learn && notice("plain", "plain", "Missing: ", list(missing), el("small", {}, "A missing card is read by what the others teach.")),
    doubled.length > 0 && notice("plain", "swap", "Shown more than once: ", list(doubled)),
    !showing && doubts.length > 0 && notice("unsure", "unsure", `Left out for want of a sure name: ${doubts.length}`),
    showing && can_learn && el("p", { class: "hint" }, "Tap a card that is in the wrong place. Cards still in doubt are left out."),
  ]);
  const learn = () => whileBusy("Learning…", () => send("learn"));
  draw(byId("finish"), [showing, can_learn, busy], () => showing && [
    button("Start again", () => (!can_learn || confirm("Forget the cards that were shown?")) && send("discard"), { class: "quiet", disabled: Boolean(busy) }),
    button(busy ?? "Learn this deck", learn, { class: "primary", disabled: Boolean(busy) || !can_learn }),
  ]);
}

function showResult(learned) {
  const play = async () => (await send("play")) && location.assign("/play");
  draw(byId("result"), learned, () => {
    if (!learned) return [];
    const { views, before, after, letters, unknown } = learned;
    const figure = (tone, right, words) => el("p", { "data-tone": tone }, el("b", {}, percent(right, views)), words);
    const meanings = Object.entries(letters).map(([letter, rank]) => `${letter} is ${rank}`);
    return [
      el("h2", {}, "The deck is learned"),
      el("div", { class: "figures" }, figure("plain", before, "right before"), figure("win", after, "right now")),
      el("p", { class: "hint" }, `Tried on ${views} small, dim and blurred views that it did not learn from.`),
      meanings.length > 0 && el("p", {}, el("b", {}, "Letters: "), meanings.join(", ")),
      unknown.length > 0 && el("p", {}, el("b", {}, "Ranks still unknown: "), `${unknown.join(" ")}. Show one card of each.`),
      el("p", {}, "Gather up the cards before you go back to the table."),
      button("Play with this deck", play, { class: "primary", icon: "play" }),
      el("div", { class: "row" }, button("Show more cards", () => send("more")), button("Another deck", () => send("discard"))),
    ];
  });
}

byId("form").addEventListener("input", showNaming);
byId("form").addEventListener("submit", (event) => {
  event.preventDefault();
  const { deck, mode } = event.target;
  problems = [];
  send("start", { name: namesake() ?? deck.value, add: Boolean(namesake()) && mode.value === "add" });
});
byId("files").addEventListener("change", ({ target }) => {
  addPhotos([...target.files]);
  target.value = "";
});
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  addPhotos([...event.dataTransfer.files]);
});

// An open stream also tells the server that a page is still here, once a video has ended.
new EventSource("/api/events").onmessage = (event) => (table = JSON.parse(event.data));
follow(byId("camera"), "/api/calibrate/camera", watching);
for (;;) {
  if (!document.hidden) await inTurn(look);
  await new Promise((resolve) => setTimeout(resolve, watching() ? LOOK_EVERY : 5 * LOOK_EVERY));
}

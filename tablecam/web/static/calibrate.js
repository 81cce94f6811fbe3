// Teaching a deck: name it, show the cards, answer the doubts, and play with it.

import { forget, keep, sendPhoto, waiting } from "./calibrate-photos.js";
import { askName, cardButton, nameOf, outOf52, showNamesakes, showSheet, sign, specimen } from "./deck-sheet.js";
import { button, byId, draw, el, icon, post, toast } from "./dom.js";
import { followEvents } from "./events.js";
import { _, listed, ngettext } from "./language.js";
import { follow } from "./picture.js";

const LOOK_EVERY = 120; // milliseconds
const LISTED = 13; // cards; of more, only the number is given
const CARDS = 52;

const asked = new URLSearchParams(location.search);
/** It is in the address, so that a reload goes on with it and another tab may have another. */
let draft = asked.get("draft") ?? "";
let state;
let table;
let cameraWanted = true;
let busy = null;
let problems = [];
let turn = Promise.resolve();

const hasCamera = () => table && !["playback", "nocamera"].includes(table.source.kind);
const watching = () => Boolean(state?.stage === "show" && hasCamera() && cameraWanted);
const notice = (tone, name, ...words) => el("p", { class: "notice", "data-tone": tone }, icon(name), el("span", {}, words));
const percent = (right, views) => `${Math.floor((1000 * right) / views) / 10}%`;

/** Requests go one at a time, so that an old state never follows a newer one. */
function inTurn(request) {
  turn = turn.then(request).then((next) => {
    state = next ?? state;
    if (next) keepTo(next.id ?? "");
    if (next?.lost) toast(next.lost);
    show();
    return next;
  });
  return turn;
}

function keepTo(id) {
  if (id !== draft) history.replaceState(null, "", id ? `?draft=${id}` : location.pathname);
  draft = id;
}

const address = (step) => `/api/calibrate/${step}?draft=${encodeURIComponent(draft)}`;
const send = (step, body) => inTurn(() => post(address(step), body));
const answer = (id, card) => send("answer", { id, card });
const pictureOf = (id) => address(`pictures/${id}`);
const rename = (id, code) => askName(pictureOf(id), code, (card) => answer(id, card));

function tapPlace(code) {
  const cards = state.sheet[code].map(({ id, stored }) => ({ picture: pictureOf(id), tap: !stored && (() => rename(id, code)) }));
  if (cards.length === 1 && cards[0].tap) cards[0].tap();
  else showNamesakes(code, cards);
}

async function look() {
  const body = JSON.stringify({ camera: watching() });
  const request = fetch(address("look"), { method: "POST", headers: { "Content-Type": "application/json" }, body });
  const next = await request.then((response) => (response.ok ? response.json() : null)).catch(() => null);
  byId("offline").hidden = Boolean(next);
  return next;
}

async function whileBusy(words, work) {
  busy = words;
  show();
  const result = await work();
  busy = null;
  show();
  return result;
}

async function addPhotos(files) {
  if (state?.stage !== "show") return;
  problems = [];
  await keep(files, state.id);
}

/** A photo is forgotten only once tablecam has answered for it. */
async function sendWaiting() {
  const ours = () => waiting.filter(({ calibration }) => calibration === state?.id);
  while (ours().length && !busy) {
    const [photo] = ours();
    const sent = () => sendPhoto(photo, state.upload_limit).catch((error) => void problems.push(error.message));
    const words = ngettext("Looking at {n} photo…", "Looking at {n} photos…", ours().length);
    if ((await whileBusy(words, () => inTurn(sent))) === null) return;
    await forget(photo);
  }
  const ended = ({ calibration }) => state?.stage === "name" && !state.drafts.includes(calibration);
  await Promise.all(waiting.filter(ended).map(forget));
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
  byId("count").textContent = outOf52(CARDS - state.missing.length);
  const sheet = Object.entries(state.sheet).map(([code, cards]) => [code, { picture: pictureOf(cards[0].id), count: cards.length }]);
  showSheet(byId("sheet"), Object.fromEntries(sheet), showing && tapPlace);
  showLeftOut(showing ? state.left_out : []);
  showSources();
  showDoubt(showing ? state.doubts : []);
  showSummary(showing);
  showResult(state.learned);
}

function showNaming() {
  draw(byId("known"), state.decks, (decks) => decks.map((deck) => el("option", { value: deck })));
  byId("existing").hidden = !namesake();
  const goOn = ([id, name]) => el("a", { class: "button", href: `?draft=${id}` }, el("span", {}, _("Go on with {name}", { name })));
  draw(byId("unfinished"), state.unfinished, (drafts) => Object.entries(drafts).map(goOn));
}

/** Many disks take two names that differ only in capitals for one. */
const namesake = () => state.decks.find((deck) => deck.toLowerCase() === byId("form").deck.value.trim().toLowerCase());

function showSources() {
  if (!watching()) byId("camera").hidden = true;
  draw(byId("no-camera"), [hasCamera(), cameraWanted], () => [
    !hasCamera() ? _("No camera is on, so add photos.") : cameraWanted ? _("Waiting for the camera…") : _("The camera is off."),
    !table?.demo && [" ", el("a", { href: "/play#setup" }, _("Choose a camera or a phone"))],
  ]);
  const toggle = () => {
    cameraWanted = !cameraWanted;
    show();
  };
  draw(byId("sources"), [hasCamera(), cameraWanted], () => [
    button(_("Add photos"), () => byId("files").click(), { icon: "add", "data-key": "photos" }),
    hasCamera() && button(cameraWanted ? _("Stop looking") : _("Look again"), toggle, { icon: cameraWanted ? "pause" : "camera", "data-key": "camera" }),
  ]);
  draw(byId("problems"), [...problems, ...state.warnings], (all) => all.map((words) => notice("camera", "warning", words)));
}

function showDoubt(doubts) {
  draw(byId("doubt"), [doubts[0], doubts.length], () => {
    if (!doubts.length) return [];
    const { id, guesses, disputed } = doubts[0];
    const guess = (code, at) => cardButton(code, () => answer(id, code), { class: at === 0 && "primary", "data-key": at });
    return [
      specimen(pictureOf(id)),
      el(
        "div",
        {},
        el("h2", {}, _("Is this the {card}?", { card: nameOf(guesses[0]) })),
        disputed && el("p", {}, _("Another card was given its name.")),
        doubts.length > 1 && el("p", { class: "hint" }, ngettext("{n} card to ask about", "{n} cards to ask about", doubts.length)),
        el("div", { class: "row" }, guesses.map(guess)),
        el("div", { class: "row" }, button(_("Another card…"), () => rename(id, null)), button(_("Leave it out"), () => answer(id, null))),
      ),
    ];
  });
}

function showLeftOut(ids) {
  const putBack = (id) => el("button", { type: "button", onclick: () => send("put-back", { id }) }, specimen(pictureOf(id)), _("Put it back"));
  draw(byId("left-out"), ids, () => ids.length > 0 && [el("span", { class: "hint" }, _("Left out:")), ids.map(putBack)]);
}

function showSummary(showing) {
  const { missing, doubled, doubts, can_learn } = state;
  const list = (codes) => (codes.length > LISTED ? ngettext("{n} card", "{n} cards", codes.length) : el("span", { class: "signs" }, codes.map(sign)));
  draw(byId("summary"), [missing, doubled, doubts.length, can_learn, showing], () => [
    !missing.length && notice("win", "legal", _("Every card is here.")),
    missing.length > 0 && can_learn && notice("plain", "plain", _("Missing: {cards}", { cards: list(missing) }), el("small", {}, _("A missing card is read by what the others teach."))),
    doubled.length > 0 && notice("plain", "swap", _("Shown more than once: {cards}", { cards: list(doubled) })),
    !showing && doubts.length > 0 && notice("unsure", "unsure", _("Left out for want of a sure name: {n}", { n: doubts.length })),
    showing && can_learn && el("p", { class: "hint" }, _("Tap a card that is in the wrong place. Cards still in doubt are left out.")),
  ]);
  const learn = () => whileBusy(_("Learning…"), () => send("learn"));
  draw(byId("finish"), [showing, can_learn, busy], () => showing && [
    button(_("Start again"), () => (!can_learn || confirm(_("Forget the cards that were shown?"))) && send("discard"), { class: "quiet", disabled: Boolean(busy) }),
    button(busy ?? _("Learn this deck"), learn, { class: "primary", disabled: Boolean(busy) || !can_learn }),
  ]);
}

function showResult(learned) {
  const play = async () => (await send("play")) && location.assign("/play");
  draw(byId("result"), learned, () => {
    if (!learned) return [];
    const { views, before, after, letters, unknown } = learned;
    const figure = (tone, right, words) => el("p", { "data-tone": tone }, el("b", {}, percent(right, views)), words);
    const meanings = Object.entries(letters).map(([letter, rank]) => _("{letter} is {rank}", { letter, rank }));
    return [
      el("h2", {}, _("The deck is learned")),
      el("div", { class: "figures" }, figure("plain", before, _("right before")), figure("win", after, _("right now"))),
      el("p", { class: "hint" }, ngettext("Tried on {n} small, dim and blurred view that it did not learn from.", "Tried on {n} small, dim and blurred views that it did not learn from.", views)),
      meanings.length > 0 && el("p", {}, _("Letters: {meanings}", { meanings: listed(meanings) })),
      unknown.length > 0 && el("p", {}, _("Ranks still unknown: {ranks}. Show one card of each.", { ranks: unknown.join(" ") })),
      el("p", {}, _("Gather up the cards before you go back to the table.")),
      button(_("Play with this deck"), play, { class: "primary", icon: "play" }),
      el("div", { class: "row" }, button(_("Show more cards"), () => send("more")), button(_("Another deck"), () => send("discard"))),
    ];
  });
}

byId("form").deck.value = asked.get("deck") ?? "";
byId("form").addEventListener("input", showNaming);
byId("form").addEventListener("submit", (event) => {
  event.preventDefault();
  const { deck, mode } = event.target;
  problems = [];
  send("start", { name: namesake() ?? deck.value, add: !namesake() || mode.value === "add" });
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
followEvents("/api/events", (next) => (table = next));
follow(byId("camera"), "/api/calibrate/camera", watching);
await inTurn(look);
if (state?.decks?.includes(asked.get("deck"))) await send("start", { name: asked.get("deck") });
// After a restart, the camera is off.
else if (state?.id) post("/api/wake");
for (;;) {
  if (!document.hidden) await inTurn(look);
  await sendWaiting();
  await new Promise((resolve) => setTimeout(resolve, watching() ? LOOK_EVERY : 5 * LOOK_EVERY));
}

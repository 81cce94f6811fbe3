// The stored decks: choosing, sharing, renaming and deleting one, and taking a card out of it.

import { nameOf, outOf52, showSheet, specimen } from "./deck-sheet.js";
import { Sheet, ask, button, byId, el, icon, post, toast } from "./dom.js";
import { _ } from "./language.js";

const dialog = new Sheet("deck-question");
const unfolded = new Set();

const address = (path, query) => `${path}?${new URLSearchParams(query)}`;
const pictureOf = (name, card, number = 0) => address("/api/shelf/picture", { name, card, number });
const cancel = () => button(_("Cancel"), () => dialog.close());

function show(shelf) {
  if (!shelf) return false;
  const ordinary = el("section", { class: "panel stack" }, heading(_("Ordinary"), _("Cards with A, J, Q and K"), !shelf.in_use));
  if (shelf.in_use) ordinary.append(el("div", { class: "row" }, useButton("")));
  byId("shelf").replaceChildren(ordinary, ...shelf.decks.map((deck) => panel(deck, deck.name === shelf.in_use)));
  return true;
}

const load = async () => show(await ask("/api/shelf"));
const change = async (step, body) => show(await post(`/api/shelf/${step}`, body));
const useButton = (deck) => button(_("Use this deck"), async () => (await post("/api/settings", { deck })) && load(), { icon: "play" });

function heading(name, hint, inUse) {
  const mark = inUse && el("span", { class: "in-use" }, _("In use"));
  return el("header", {}, el("h2", {}, el("bdi", {}, name)), el("span", { class: "hint" }, hint), mark);
}

function panel({ name, cards, problem }, inUse) {
  const link = (href, sign, label) => el("a", { class: "button", href }, icon(sign), label);
  return el(
    "section",
    { class: "panel stack", "aria-label": name },
    heading(name, !problem && outOf52(Object.keys(cards).filter((code) => code.length === 2).length), inUse),
    problem && el("p", { class: "notice", "data-tone": "foul" }, icon("warning"), el("span", {}, problem)),
    el(
      "div",
      { class: "row" },
      !inUse && !problem && useButton(name),
      link(address("/calibrate", { deck: name }), "add", _("Add cards")),
      link(address("/api/shelf/download", { name }), "save", _("Download")),
      button(_("Rename"), () => rename(name), { icon: "edit" }),
      button(_("Delete"), () => remove(name), { class: "danger" }),
    ),
    !problem && itsCards(name, cards),
  );
}

function itsCards(name, cards) {
  const grid = el("div", { class: "deck-grid ltr" });
  const sheet = Object.entries(cards).map(([code, count]) => [code, { picture: pictureOf(name, code), count }]);
  showSheet(grid, Object.fromEntries(sheet), (code) => takeOut(name, code, cards[code]));
  const ontoggle = ({ target }) => (target.open ? unfolded.add(name) : unfolded.delete(name));
  return el("details", { open: unfolded.has(name), ontoggle }, el("summary", {}, _("See its cards, or take one out")), grid);
}

function takeOut(name, card, count) {
  const learnAgain = (step) => {
    toast(_("Learning…"));
    return change(step, { name, card });
  };
  const undo = async () => (await learnAgain("put-back")) && toast(_("The card is back in the deck."));
  const agree = async () => {
    dialog.close();
    if (await learnAgain("take-out")) toast(_("The card is taken out."), button(_("Undo"), undo));
  };
  const choices = el("footer", {}, cancel(), button(_("Take it out"), agree, { class: "danger" }));
  const pictures = Array.from({ length: count }, (_none, number) => specimen(pictureOf(name, card, number)));
  dialog.open(_("Learned as the {card}", { card: nameOf(card) }), el("div", { class: "specimens" }, pictures), choices);
}

/** `save` gets the name, and answers whether it would do. */
function askName(title, name, save, why) {
  const field = el("input", { type: "text", name: "deck", dir: "auto", maxlength: 40, value: name, required: true });
  const onsubmit = async (event) => {
    event.preventDefault();
    if (await save(field.value)) dialog.close();
  };
  const label = el("label", { class: "field" }, el("span", {}, _("Name of the deck")), field);
  const choices = el("footer", {}, cancel(), el("button", { class: "primary" }, _("Save")));
  dialog.open(title, el("form", { class: "stack", onsubmit }, why && el("p", {}, why), label, choices));
  field.select();
}

const rename = (name) => askName(_("Rename"), name, (new_name) => change("rename", { name, new_name }));

async function addFile(file, name) {
  const answer = await ask(address("/api/shelf/import", { name }), { method: "POST", body: file });
  if (!answer?.other_name) return show(answer);
  askName(_("Add a deck file"), name, (other) => addFile(file, other), answer.other_name);
  return false;
}

function remove(name) {
  const agree = async () => (await change("delete", { name })) && dialog.close();
  dialog.open(
    _("Delete the deck {name}?", { name }),
    el("p", {}, _("This cannot be undone. Download it first to keep a copy.")),
    el("footer", {}, cancel(), button(_("Delete"), agree, { class: "danger" })),
  );
}

byId("import").addEventListener("click", () => byId("file").click());
byId("file").addEventListener("change", async ({ target }) => {
  const [file] = target.files;
  // A browser saves a second copy as "name (1).deck".
  await addFile(file, file.name.replace(/ ?\((\d+)\)/, " $1").replace(/\.deck$/i, ""));
  target.value = "";
});
load();

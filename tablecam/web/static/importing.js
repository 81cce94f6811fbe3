// Bringing in another computer's records, from a folder on this one.

import { Sheet, button, el, post } from "./dom.js";
import { _ } from "./language.js";

const sheet = new Sheet("importing");
const field = (label, value = "") =>
  el("label", { class: "field" }, el("span", {}, el("bdi", {}, label)), el("input", { type: "text", value, dir: "auto", required: true, autocomplete: "off" }));

/** `send` gets the values of the fields. Copying videos takes a while, so the button waits for it. */
function askFor(words, fields, send) {
  const go = el("button", { class: "primary" }, _("Import"));
  const onsubmit = async (event) => {
    event.preventDefault();
    go.disabled = true;
    await send(fields.map((each) => each.querySelector("input").value));
    go.disabled = false;
  };
  sheet.open(_("Import records"), el("p", {}, words), el("form", { class: "stack", onsubmit }, fields, go));
}

async function bringIn(folder, names) {
  const answer = await post("/api/import", { folder, names });
  if (answer?.namesakes) {
    askFor(
      _("Both computers know people of these names. Leave a name as it is if that is one person, or else change it."),
      answer.namesakes.map((name) => field(name, name)),
      (typed) => bringIn(folder, Object.fromEntries(answer.namesakes.map((name, index) => [name, typed[index]]))),
    );
  } else if (answer) {
    sheet.open(_("Import records"), answer.lines.map((line) => el("p", {}, line)), el("footer", {}, button(_("Past games"), () => sheet.close(), { class: "primary" })));
    sheet.dialog.addEventListener("close", () => location.reload());
  }
}

export function importRecords() {
  askFor(_("Copy the other computer's data folder to this one, or to a memory stick."), [field(_("The path of that copy"))], ([folder]) => bringIn(folder));
}

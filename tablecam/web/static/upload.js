// The page on which a video is dropped. It follows each one to its report.

import { ask, button, byId, draw, el } from "./dom.js";
import { _ } from "./language.js";
import { sendVideo } from "./sending.js";

const POLL_MS = 400;
const STAGES = { waiting: _("Waiting for its turn"), refereeing: _("Refereeing the video") };

const chooser = document.querySelector("#drop input");
let awaited; // the one video that was dropped here, whose report opens by itself
let unsent = 0;
let timer;

/** Only what was changed, so that a video which has a record keeps its own rules. */
function options() {
  const given = {};
  for (const { name, type, value, checked, defaultChecked } of byId("options")?.elements ?? []) {
    if (type === "checkbox" ? checked !== defaultChecked : value.trim()) given[name] = type === "checkbox" ? checked : value;
  }
  return given;
}

function card(name, action, ...children) {
  return el("article", { class: "panel stack upload" }, el("header", { class: "row" }, el("h2", {}, el("bdi", {}, name)), action), children);
}

const refusal = (words) => el("p", { class: "notice", "data-tone": "foul", role: "alert" }, words);
const bar = (words) => el("label", { class: "hint" }, words, el("progress"));

async function send(file, alone) {
  const giveUp = new AbortController();
  const shown = card(file.name, button(_("Cancel"), () => giveUp.abort()), bar(_("Copying the video")));
  byId("sending").prepend(shown);
  shown.scrollIntoView({ block: "center" });
  unsent += 1;
  const answer = await sendVideo(file, options(), (share) => (shown.querySelector("progress").value = share), giveUp.signal);
  unsent -= 1;
  awaited = alone && !unsent ? answer.id : undefined;
  if (answer.refusal && !giveUp.signal.aborted) {
    const refused = card(file.name, button(_("Close"), () => refused.remove()), refusal(answer.refusal));
    return shown.replaceWith(refused);
  }
  await follow();
  shown.remove();
}

async function dismiss(upload) {
  await ask(`/api/uploads/${upload.id}`, { method: "DELETE" });
  follow();
}

const report = (upload) => `/games/${encodeURIComponent(upload.record)}`;

function uploadCard(upload) {
  const { stage, words } = upload;
  const leave = button(STAGES[stage] ? _("Cancel") : _("Close"), () => dismiss(upload), { "data-key": upload.id });
  const link = stage === "done" && el("a", { class: "button primary", href: report(upload) }, upload.has_game ? _("Open the report") : _("Mark the piles"));
  return card(upload.name, leave, STAGES[stage] ? bar(STAGES[stage]) : words && refusal(words), link);
}

async function follow() {
  const uploads = await ask("/api/uploads");
  if (!uploads) return;
  draw(byId("uploads"), uploads.map(({ id, stage }) => [id, stage]), () => uploads.map(uploadCard));
  for (const [index, { done }] of uploads.entries()) {
    if (done) byId("uploads").children[index].querySelector("progress")?.setAttribute("value", done);
  }
  const ready = uploads.find(({ id, stage, words }) => id === awaited && stage === "done" && !words);
  if (ready && !unsent) {
    await ask(`/api/uploads/${ready.id}`, { method: "DELETE" });
    return location.assign(report(ready));
  }
  clearTimeout(timer);
  if (uploads.some(({ stage }) => STAGES[stage])) timer = setTimeout(follow, POLL_MS);
}

function take(files) {
  for (const file of files) send(file, files.length === 1);
}

chooser.addEventListener("change", () => {
  take([...chooser.files]);
  chooser.value = "";
});
byId("options")?.addEventListener("submit", (event) => event.preventDefault());
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    event.preventDefault();
    byId("drop").classList.toggle("over", type === "dragover");
    if (type === "drop") take([...event.dataTransfer.files]);
  });
}
addEventListener("beforeunload", (event) => unsent && event.preventDefault());
follow();

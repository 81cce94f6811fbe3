// The page on which a video is dropped. It follows each one to its report.

import { Sheet, ask, button, byId, draw, el, markField } from "./dom.js";
import { _ } from "./language.js";
import { joinVideos, sendVideo } from "./sending.js";

const POLL_MS = 400;
const STAGES = { waiting: _("Waiting for its turn"), refereeing: _("Refereeing the video") };

const chooser = document.querySelector("#drop input");
const several = new Sheet("several");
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

/** The server's answer for the one video that `files` make, or `{refusal}`. */
async function sendRecording(files, progress, signal) {
  const chosen = options();
  if (files.length === 1) return sendVideo(files[0], chosen, (share) => (progress.value = share), signal);
  const chapters = [];
  let answer;
  for (const [number, file] of files.entries()) {
    answer = await sendVideo(file, { ...chosen, chapter: true }, (share) => (progress.value = (number + share) / files.length), signal);
    if (answer.refusal) break;
    chapters.push(answer.id);
  }
  progress.removeAttribute("value");
  if (!answer.refusal) answer = await joinVideos(chapters, chosen);
  const unwanted = answer.refusal ? chapters : signal.aborted ? [answer.id] : [];
  await Promise.all(unwanted.map((id) => ask(`/api/uploads/${id}`, { method: "DELETE" })));
  return answer;
}

async function send(files, alone) {
  const [file] = files;
  const giveUp = new AbortController();
  const shown = card(file.name, button(_("Cancel"), () => giveUp.abort()), bar(_("Copying the video")));
  byId("sending").prepend(shown);
  shown.scrollIntoView({ block: "center" });
  unsent += 1;
  const answer = await sendRecording(files, shown.querySelector("progress"), giveUp.signal);
  unsent -= 1;
  awaited = alone && !unsent ? answer.id : undefined;
  if (answer.refusal && !giveUp.signal.aborted) {
    const refused = card(file.name, button(_("Close"), () => refused.remove()), refusal(answer.refusal));
    shown.replaceWith(refused);
    return markField(answer.field, answer.refusal);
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
  if (files.length < 2) return files.length && send(files, true);
  files.sort((one, other) => one.name.localeCompare(other.name, undefined, { numeric: true }));
  const choice = (label, act) => button(label, () => (several.close(), act()));
  several.open(
    _("One recording, or several?"),
    el("p", {}, _("Some cameras split a long recording into several files. They would be joined in this order:")),
    el("ol", {}, files.map((file) => el("li", {}, el("bdi", {}, file.name)))),
    el("footer", {}, choice(_("Join them"), () => send(files, true)), choice(_("Review each by itself"), () => files.forEach((file) => send([file], false)))),
  );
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

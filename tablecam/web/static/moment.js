// "Save this moment": a call as a short video and as a picture, to look at and to keep.

import { Sheet, el, icon } from "./dom.js";
import { _ } from "./language.js";

const sheet = new Sheet("moment");
let files = [];
let asked; // the moment that the sheet is waiting for

sheet.dialog.addEventListener("close", () => {
  if (sheet.dialog.open) return;
  for (const file of files) URL.revokeObjectURL(file.href);
  sheet.body.replaceChildren();
  [files, asked] = [[], undefined];
});

/** The server gives the video at `url` with `.mp4` added, and the picture with `.jpg`. */
export async function saveMoment(url) {
  const title = _("Save this moment");
  asked = url;
  sheet.open(title, el("p", { class: "hint" }, _("Cutting it out…")));
  const [video, picture] = await Promise.all([fetched(`${url}.mp4`), fetched(`${url}.jpg`)]);
  if (asked !== url) return;
  files = [video, picture].filter((file) => file.href);
  const link = ({ href, name }, words) => href && el("a", { class: "button", href, download: name }, icon("save"), words);
  const playing = { src: video.href, width: "100%", class: "ltr", controls: true, autoplay: true, loop: true, playsinline: true };
  const shown = video.href ? Object.assign(el("video", playing), { muted: true }) : picture.href && el("img", { src: picture.href, width: "100%", alt: title });
  sheet.open(
    title,
    shown || el("p", { class: "notice", "data-tone": "foul" }, video.refusal),
    el("footer", {}, link(video, _("Save the video")), link(picture, _("Save a picture"))),
  );
}

async function fetched(url) {
  try {
    const response = await fetch(url);
    if (!response.ok) return { refusal: (await response.json()).detail };
    const name = response.headers.get("Content-Disposition").match(/filename="(.*)"/)[1];
    return { href: URL.createObjectURL(await response.blob()), name };
  } catch {
    return { refusal: _("tablecam is not answering. If it has stopped, start it again.") };
  }
}

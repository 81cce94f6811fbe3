// The scoreboard's own address, for a second screen or a stream.

import { Sheet, ask, button, el, post } from "./dom.js";
import { _, language } from "./language.js";

const sheet = new Sheet("share");

export async function shareScoreboard() {
  show(await ask("/api/scoreboard"));
}

function show(invitation) {
  if (!invitation) return;
  const { code } = invitation;
  const url = `${invitation.url}&lang=${language}`;
  sheet.open(
    _("Second screen"),
    el("p", {}, _("This address shows the score on a clear background, for another window or a streamer's overlay. It can change nothing, and shows no picture.")),
    code && el("img", { class: "code", src: code, alt: _("QR code of the address") }),
    el("p", { class: "quoted address ltr" }, url),
    code && el("p", { class: "hint" }, _("The other device must be on the same Wi-Fi. It will warn that the connection is not private.")),
    el(
      "footer",
      {},
      el("a", { class: "button primary", href: url, target: "_blank" }, _("Open it")),
      !code && button(_("On another device"), async () => show(await post("/api/scoreboard"))),
    ),
  );
}

// Other devices: the scoreboard's own address, for a second screen or a stream, and a phone as a remote control.

import { Sheet, ask, button, el, post, toast } from "./dom.js";
import { _, language } from "./language.js";

const sheet = new Sheet("share");

export async function shareScoreboard() {
  showScoreboard(await ask("/api/scoreboard"));
}

function invited({ code, url }) {
  return [
    code && el("img", { class: "code", src: code, alt: _("QR code of the address") }),
    el("p", { class: "quoted address ltr" }, url),
    code && el("p", { class: "hint" }, _("The other device must be on the same Wi-Fi. It will warn that the connection is not private.")),
  ];
}

function showScoreboard(invitation) {
  if (!invitation) return;
  const { code } = invitation;
  const url = `${invitation.url}&lang=${language}`;
  sheet.open(
    _("Second screen"),
    el("p", {}, _("This address shows the score on a clear background, for another window or a streamer's overlay. It can change nothing, and shows no picture.")),
    invited({ code, url }),
    el(
      "footer",
      {},
      el("a", { class: "button primary", href: url, target: "_blank" }, _("Open it")),
      !code && button(_("On another device"), async () => showScoreboard(await post("/api/scoreboard"))),
    ),
    el("p", { class: "hint" }, _("Screens, and a phone that is the camera, stay paired until you forget them.")),
    el("footer", {}, button(_("Remote control"), showRemote, { icon: "phone" }), button(_("Forget devices"), forget, { class: "danger" })),
  );
}

async function showRemote() {
  const invitation = await post("/api/devices/remote");
  if (invitation) sheet.open(_("Remote control"), el("p", {}, _("This address opens the whole app on a phone, until tablecam is quit.")), invited(invitation));
}

async function forget() {
  if (!(await ask("/api/devices", { method: "DELETE" }))) return;
  sheet.close();
  toast(_("Every device is forgotten, and needs a new address."));
}

// The part of every page's header that needs a script.

import { Sheet, button, byId, el, post } from "./dom.js";
import { _, languageSwitch } from "./language.js";

async function quit(sure) {
  const stopped = await post("/api/quit", { sure });
  if (stopped) sayGoodbye();
  else if (stopped === false) askFirst();
}

function askFirst() {
  const sheet = new Sheet("quitting");
  sheet.dialog.addEventListener("close", () => sheet.dialog.remove());
  sheet.open(
    _("Quit tablecam?"),
    el("p", {}, _("The refereeing stops. What has been played is kept under Games.")),
    el("footer", {}, button(_("Cancel"), () => sheet.close()), button(_("Quit"), () => quit(true), { class: "danger" })),
  );
}

/** The rest of the page is only hidden, since its scripts still hear the server's last words. */
function sayGoodbye() {
  for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
  const words = [el("h1", {}, _("tablecam has stopped.")), el("p", {}, _("The camera is off. You can close this tab."))];
  document.body.append(el("main", { id: "goodbye", class: "page", role: "status" }, words));
}

byId("top").append(languageSwitch(), button(_("Quit"), () => quit(false), { id: "quit", class: "quiet", icon: "quit" }));

// The buttons of an event. The server draws the page, which follows the camera and other devices.

import { Sheet, button, el, post } from "./dom.js";
import { _ } from "./language.js";
import { redraw } from "./redraw.js";

const REFRESH = 2000; // milliseconds
const main = document.querySelector("main");
const sheet = new Sheet("confirm");

function confirm(words, label, wish) {
  const go = () => act({ ...wish, sure: true });
  sheet.open(
    _("Are you sure?"),
    el("p", {}, words),
    el("footer", {}, button(_("Cancel"), () => sheet.close()), button(label, go, { class: "danger" })),
  );
}

async function act(wish) {
  sheet.close();
  const answer = await post("/api/event", { event: main.dataset.event, ...wish });
  if (answer?.question) confirm(answer.question, _("Go ahead"), wish);
  else if (answer && wish.action === "delete") location.assign("/events");
  else redraw();
}

main.addEventListener("click", ({ target }) => {
  const wish = { ...target.closest("[data-action]")?.dataset };
  if (wish.action === "delete") confirm(_("Its typed results go for good. The records of its games stay."), _("Delete for good"), wish);
  else if (wish.action) act(wish);
});
setInterval(() => document.hidden || redraw(), REFRESH);

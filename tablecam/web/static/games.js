// The buttons of the past games and of the disk space. The server draws both pages.

import { Sheet, ask, button, el, post } from "./dom.js";
import { importRecords } from "./importing.js";
import { _ } from "./language.js";
import { rename } from "./rename.js";

const sheet = new Sheet("confirm");
const reload = () => location.reload();
const routes = (game) => `/api/games/${encodeURIComponent(game.dataset.name)}`;

function confirmDeletion(game, path, title, words) {
  const go = async () => (await ask(routes(game) + path, { method: "DELETE" })) && reload();
  sheet.open(
    title,
    el("p", { class: "quoted" }, game.querySelector(".title").textContent),
    el("p", {}, words),
    el("footer", {}, button(_("Cancel"), () => sheet.close()), button(_("Delete for good"), go, { class: "danger" })),
  );
}

const actions = {
  delete: (game) => confirmDeletion(game, "", _("Delete this game?"), _("Its calls and its video go, and its results leave the standings.")),
  import: importRecords,
  end: async (game) => (await post("/api/end-evening", { record: game.dataset.name })) && reload(),
  trim: (game) => confirmDeletion(game, "/video", _("Delete this video?"), _("The result, the calls and the pictures stay. Replays and clips need the video.")),
  rename(game, match) {
    const seated = new Map([...match.querySelectorAll("[data-seat]")].map(({ dataset }) => [dataset.seat, dataset]));
    rename(routes(game), { t: Number(match.dataset.t), players: [...seated.values()] }, reload);
  },
};

document.querySelector("main").addEventListener("click", ({ target }) => {
  actions[target.closest("[data-do]")?.dataset.do]?.(target.closest(".game"), target.closest(".match"));
});

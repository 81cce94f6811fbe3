// Merging two spellings of one person. The server draws the page.

import { Sheet, button, el, post } from "./dom.js";
import { _ } from "./language.js";

const sheet = new Sheet("merge");
const everybody = [...document.querySelectorAll(".person")].map((person) => person.dataset.name);

async function merge(spelling, name) {
  if (await post("/api/players/merge", { spelling, name })) location.reload();
}

function choose(spelling) {
  const others = everybody.filter((name) => name !== spelling);
  sheet.open(
    _("{name} is another spelling of…", { name: spelling }),
    el("p", { class: "hint" }, _("Their results are counted together, under the name that you choose. You can separate them again.")),
    el("footer", {}, others.map((name) => button(name, () => merge(spelling, name), { dir: "auto" }))),
  );
}

document.querySelector("main").addEventListener("click", ({ target }) => {
  const parted = target.closest("[data-part]")?.dataset.part;
  if (parted) merge(parted, null);
  else if (target.closest("[data-merge]")) choose(target.closest(".person").dataset.name);
});

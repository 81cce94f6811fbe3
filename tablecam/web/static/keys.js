// One key for each thing that can be done during a game.

import { Sheet, el, isTyping, keyOf } from "./dom.js";
import { _, pgettext } from "./language.js";

const KEYS = [
  ["R", "replay", _("Replay the last play")],
  ["V", "save", _("Save this moment")],
  ["C", "correct", _("Correct the last call; then type a rank to change its card")],
  ["L", "legal", _("The last play was legal")],
  ["F", "foul", _("The last play was a foul")],
  ["P", "nextPlayer", _("The last play was the other player's")],
  ["X", "remove", _("The last play never happened")],
  ["A", "add", _("Add a missed play")],
  ["W", "winner", _("Name the winner, or void the round")],
  ["U", "undo", _("Undo the last correction")],
  ["S", "swap", _("Swap seats")],
  ["M", "mute", _("Mute")],
  [" ", "pause", _("Pause, or go on")],
  ["?", "help", _("These keys")],
];

const sheet = new Sheet("keys");

export function showKeys() {
  sheet.open(_("Keys"), el("dl", {}, KEYS.map(([key, , words]) => [el("dt", {}, el("kbd", {}, key === " " ? pgettext("a key", "Space") : key)), el("dd", {}, words)])));
}

export function listenForKeys(actions, active) {
  // A button that was clicked would otherwise keep the focus, and take the space bar for itself.
  addEventListener("click", (event) => event.detail && document.activeElement.matches("button:not(dialog *)") && document.activeElement.blur());
  addEventListener("keydown", (event) => {
    if (!active() || isTyping() || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.closest("dialog, select") || document.querySelector("dialog[open]")) return;
    if (event.key === " " && event.target.matches("button, video")) return;
    const found = KEYS.find(([key]) => key === keyOf(event));
    if (!found) return;
    event.preventDefault();
    actions[found[1]]();
  });
}

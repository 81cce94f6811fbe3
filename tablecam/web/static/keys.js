// One key for each thing that can be done during a game.

import { Sheet, el } from "./dom.js";

const KEYS = [
  ["R", "replay", "Replay the last play"],
  ["C", "correct", "Correct the last call; then type a rank to change its card"],
  ["L", "legal", "The last play was legal"],
  ["F", "foul", "The last play was a foul"],
  ["P", "nextPlayer", "The last play was the other player's"],
  ["X", "remove", "The last play never happened"],
  ["A", "add", "Add a missed play"],
  ["W", "winner", "Name the winner, or void the round"],
  ["U", "undo", "Undo the last correction"],
  ["S", "swap", "Swap seats"],
  ["M", "mute", "Mute"],
  ["Space", "pause", "Pause, or go on"],
  ["?", "help", "These keys"],
];

const sheet = new Sheet("keys");

export function showKeys() {
  sheet.open("Keys", el("dl", {}, KEYS.map(([key, , words]) => [el("dt", {}, el("kbd", {}, key)), el("dd", {}, words)])));
}

export function listenForKeys(actions, active) {
  // A button that was clicked would otherwise keep the focus, and take the space bar for itself.
  addEventListener("click", (event) => event.detail && document.activeElement.matches("button:not(dialog *)") && document.activeElement.blur());
  addEventListener("keydown", (event) => {
    if (!active() || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.closest("dialog") || document.querySelector("dialog[open]")) return;
    if (event.key === " " && event.target.matches("button")) return;
    const found = KEYS.find(([key]) => key === (event.key === " " ? "Space" : event.key.toUpperCase()));
    if (!found) return;
    event.preventDefault();
    actions[found[1]]();
  });
}

// The scoreboard alone. It goes out of sight when tablecam does, so that a stream never shows a stale score.

import { byId } from "./dom.js";
import { followEvents } from "./events.js";
import { redraw } from "./redraw.js";
import { showScore } from "./score.js";

const SMALLEST = 9; // pixels
let revision;

/** Nobody scrolls a television, so the event's board shrinks until it fits. A phone that is held upright scrolls. */
function fitBoard() {
  const board = byId("board");
  board.style.fontSize = "";
  for (let size = innerWidth / 70; innerWidth > innerHeight && size >= SMALLEST; size *= 0.95) {
    board.style.fontSize = `${size}px`;
    if (board.offsetHeight <= innerHeight) break;
  }
}

function heard(state) {
  byId("score").hidden = state.stopped;
  showScore(state);
  const before = revision;
  revision = state.event?.revision;
  if (revision !== before || (!revision && byId("board").firstChild)) redraw().then(fitBoard);
}

addEventListener("resize", fitBoard);
followEvents("/scoreboard/events", heard, () => (byId("score").hidden = true));

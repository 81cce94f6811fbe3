// The scoreboard alone. It goes out of sight when tablecam does, so that a stream never shows a stale score.

import { byId } from "./dom.js";
import { followEvents } from "./events.js";
import { redraw } from "./redraw.js";
import { showScore } from "./score.js";

let revision;

function heard(state) {
  byId("score").hidden = state.stopped;
  showScore(state);
  const before = revision;
  revision = state.event?.revision;
  if (revision !== before || (!revision && byId("board").firstChild)) redraw();
}

followEvents("/scoreboard/events", heard, () => (byId("score").hidden = true));

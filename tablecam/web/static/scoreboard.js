// The scoreboard alone. It goes out of sight when tablecam does, so that a stream never shows a stale score.

import { byId } from "./dom.js";
import { followEvents } from "./events.js";
import { showScore } from "./score.js";

function heard(state) {
  byId("score").hidden = state.stopped;
  showScore(state);
}

followEvents("/scoreboard/events", heard, () => (byId("score").hidden = true));

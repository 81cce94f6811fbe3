// The scoreboard alone. It goes out of sight when tablecam does, so that a stream never shows a stale score.

import { byId } from "./dom.js";
import { showScore } from "./score.js";

const events = new EventSource("/scoreboard/events");
events.onmessage = (event) => {
  const state = JSON.parse(event.data);
  byId("score").hidden = state.stopped;
  showScore(state);
};
events.onerror = () => (byId("score").hidden = true);

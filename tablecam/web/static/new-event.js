// Starting an event. The server draws the page.

import { byId, post } from "./dom.js";

byId("new-event").addEventListener("submit", async (event) => {
  event.preventDefault();
  const started = await post("/api/event/new", Object.fromEntries(new FormData(event.target)));
  if (started) location.assign(started.address);
});

// The server's state, as it changes.
//
// A browser allows six connections to one server, and a stream holds one for good. So of all the tabs that follow a
// stream, only the one that was last opened or looked at is connected, and it passes on to the others what it hears.

import { language } from "./language.js";

const RETRY = 2000; // milliseconds after a refusal, which a browser would take as final

/** `heard` gets each state. `lost` is called while there is no connection, with whether the server refused it. */
export function followEvents(path, heard, lost = () => {}) {
  const address = `${path}?lang=${language}`;
  const tabs = new BroadcastChannel(address);
  const take = ({ text, refused }) => (text ? heard(JSON.parse(text)) : lost(refused));
  tabs.onmessage = (event) => take(event.data);
  let leaving = new AbortController();

  function connect(signal) {
    const events = new EventSource(address);
    const tell = (news) => {
      tabs.postMessage(news);
      take(news);
    };
    events.onmessage = (event) => tell({ text: event.data });
    events.onerror = () => {
      const refused = events.readyState === events.CLOSED;
      if (refused) setTimeout(() => signal.aborted || connect(signal), RETRY);
      tell({ refused });
    };
    signal.addEventListener("abort", () => events.close());
  }

  function lead(steal) {
    leaving.abort();
    const { signal } = (leaving = new AbortController());
    const hold = () => {
      if (signal.aborted) return undefined;
      connect(signal);
      return new Promise((resolve) => signal.addEventListener("abort", resolve));
    };
    if (!navigator.locks) hold();
    // A tab whose lock is taken waits in line, for when the other is closed.
    else navigator.locks.request(address, steal ? { steal } : { signal }, hold).catch(({ name }) => signal.aborted || (name === "AbortError" ? lead(false) : hold()));
  }

  // A phone puts hidden tabs to sleep, with their locks.
  document.addEventListener("visibilitychange", () => document.hidden || lead(true));
  addEventListener("pagehide", () => leaving.abort());
  lead(true);
}

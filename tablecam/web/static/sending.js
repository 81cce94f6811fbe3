// Sends a video to tablecam. Only XMLHttpRequest tells how much has gone.

import { _ } from "./language.js";

const HEAD = 1_500_000; // bytes, as in uploads.py

/** The server's answer, or `{refusal}`. `onprogress` gets the share that has gone, and `signal` gives up. */
export async function sendVideo(file, options, onprogress, signal) {
  const query = new URLSearchParams({ ...options, name: file.name, size: file.size });
  const checked = await send("POST", `/api/uploads/check?${query}`, file.slice(0, HEAD), () => {}, signal);
  return checked.refusal ? checked : send("PUT", `/api/uploads?${query}`, file, onprogress, signal);
}

/** Makes one video of those that were sent as its `chapters`. It answers as `sendVideo` does. */
export function joinVideos(chapters, options) {
  return send("POST", "/api/uploads/join", new Blob([JSON.stringify({ ...options, chapters })], { type: "application/json" }), () => {});
}

function send(method, url, body, onprogress, signal) {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.open(method, url);
    request.responseType = "json";
    request.upload.onprogress = (event) => onprogress(event.loaded / event.total);
    request.onloadend = () => {
      const failure = _("The video could not be sent. Check that it is a file, and that tablecam is still running.");
      resolve(request.status === 200 ? request.response : { refusal: request.response?.detail ?? failure, field: request.response?.field });
    };
    signal?.addEventListener("abort", () => request.abort());
    request.send(body);
  });
}

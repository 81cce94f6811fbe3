// Makes this phone the camera. It posts plain JPEGs, since Safari may refuse a WebSocket on a home-made certificate.

import { isAwake, stayAwake } from "./awake.js";
import { byId, draw, el, icon } from "./dom.js";
import { _ } from "./language.js";

const LONGEST_SIDE = 1280;
const MOST_UNDER_WAY = 3; // enough to hide Wi-Fi's round trip; more would only queue
const LEAST_STEP = 25; // milliseconds between pictures
const PATIENCE = 4000;
const REST = 1000; // after a failure
const CAMERA = { facingMode: { ideal: "environment" }, width: { ideal: 1280 }, height: { ideal: 720 }, frameRate: { ideal: 30 } };
const REFUSALS = {
  NotAllowedError: _("The camera is not allowed. Allow it in the browser's settings for this site, then try again."),
  NotFoundError: _("This device has no camera."),
};

const video = byId("camera");
const encoder = new Worker("/static/phone-encoder.js");
let underWay = 0;
let nextAt = 0;

function report(...notes) {
  draw(byId("report"), notes, () =>
    notes.map(([tone, words]) => el("p", { class: "notice", "data-tone": tone }, icon(tone === "win" ? "legal" : "warning"), words)),
  );
}

async function start() {
  byId("begin").hidden = true;
  try {
    video.srcObject?.getTracks().forEach((track) => track.stop());
    video.srcObject = await navigator.mediaDevices.getUserMedia({ video: CAMERA });
    video.srcObject.getVideoTracks()[0].addEventListener("ended", () => stopped(_("The camera has stopped.")));
    video.hidden = false;
    await video.play();
    stayAwake();
  } catch (error) {
    stopped(REFUSALS[error.name] ?? _("The camera will not start. Close other apps that use it, then try again."));
  }
}

function stopped(words) {
  report(["foul", words]);
  byId("begin").hidden = false;
}

function eachFrame(now) {
  if (video.requestVideoFrameCallback) video.requestVideoFrameCallback(eachFrame);
  else requestAnimationFrame(eachFrame);
  if (!video.videoWidth || !video.srcObject.active || underWay >= MOST_UNDER_WAY || now < nextAt) return;
  nextAt = now + LEAST_STEP;
  const scale = Math.min(1, LONGEST_SIDE / Math.max(video.videoWidth, video.videoHeight));
  const [width, height] = [video.videoWidth, video.videoHeight].map((side) => Math.round(side * scale));
  underWay += 1;
  createImageBitmap(video).then(
    (picture) => encoder.postMessage({ picture, width, height, t: now / 1000 }, [picture]),
    () => (underWay -= 1), // A video has no picture for a moment while the phone is turned.
  );
}

async function send(jpeg, t) {
  let trouble = _("The computer is not answering. Is tablecam running, and is this phone on its Wi-Fi?");
  try {
    const response = await fetch(`/api/phone/picture?t=${t}`, { method: "POST", body: jpeg, signal: AbortSignal.timeout(PATIENCE) });
    const answer = await response.json();
    if (response.ok) return sent(answer);
    trouble = answer.detail;
  } catch {
    // The message above says it.
  }
  report(["foul", trouble]);
  nextAt = performance.now() + REST;
}

function sent({ advice, dealt }) {
  video.classList.toggle("frosted", dealt);
  const sleepy = !isAwake() && ["camera", _("Tap the screen to keep it awake, or turn off the phone's auto-lock.")];
  report(
    ["win", dealt ? _("Refereeing. The picture here is blurred, so that it gives no hand away.") : _("Sending the picture to the computer.")],
    ...advice.map((words) => ["camera", words]),
    ...(sleepy ? [sleepy] : []),
  );
}

byId("begin").addEventListener("click", start);
encoder.onmessage = async ({ data: { jpeg, t } }) => {
  if (jpeg) await send(jpeg, t);
  underWay -= 1;
};
encoder.onerror = () => report(["foul", _("This browser cannot send pictures. Update it: an iPhone needs iOS 16.4 or later.")]);
document.addEventListener("visibilitychange", () => {
  if (document.hidden) return;
  if (video.srcObject?.active) video.play().then(stayAwake, start);
  else start();
});
requestAnimationFrame(eachFrame);
start();

// The row of buttons above the live page.

import { button, byId, draw } from "./dom.js";
import { _ } from "./language.js";

/** `page` has what only the page knows: `settingUp`, `connected`, and the `voice`. */
export function showControls(state, { settingUp, connected, voice }, actions) {
  const { paused, ended, corrections, demo, video_wanted } = state;
  const recording = state.filming && !paused && !ended && !state.stopped && connected && !state.waiting;
  const video = !video_wanted ? [_("Video off"), "no-video"] : recording ? [_("Recording"), "recording"] : [_("Video on"), "camera"];
  const sound = voice.muted ? [_("Muted"), "muted"] : voice.blocked ? [_("Turn sound on"), "muted"] : [_("Sound"), "sound"];
  const control = (label, sign, action, more) =>
    button(label, () => actions[action](), { icon: sign, class: "quiet", "data-key": action, "aria-label": label, title: label, ...more });
  draw(byId("controls"), [sound, paused, ended, corrections > 0, settingUp, video], () => [
    !demo &&
      control(...video, "video", {
        id: "video-switch",
        role: "switch",
        "aria-checked": String(video_wanted),
        "data-recording": recording,
        title: video_wanted ? _("The table is filmed once cards lie on it. Press to stop.") : _("Press to film the table."),
      }),
    control(...sound, "mute", voice.blocked && !voice.muted && { class: "primary" }),
    !settingUp && [
      control(paused ? _("Go on") : _("Pause"), paused ? "play" : "pause", "pause", { disabled: ended }),
      control(_("Undo"), "undo", "undo", { disabled: !corrections }),
    ],
    control(_("Swap seats"), "swap", "swap"),
    control(_("Second screen"), "screen", "share"),
    control(settingUp ? _("Scoreboard") : _("Set up"), settingUp ? "plain" : "setup", "view"),
    control(null, "keys", "help", { "aria-label": _("Keys"), title: _("Keys"), id: "keys-button" }),
  ]);
  byId("status").textContent = demo ? _("Demo: a simulated game") : "";
}

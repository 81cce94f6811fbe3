// Signals and speech, for players who are looking at their cards. With no voice to speak, a recording is played.

import { _, language, unmarked } from "./language.js";

/** Notes as [hertz, start, seconds], after the wave and its loudness. */
const SIGNALS = {
  foul: ["sawtooth", 0.3, [[146, 0, 0.4], [155, 0, 0.4]]],
  race: ["sine", 0.3, [[587, 0, 0.14], [440, 0.14, 0.2]]],
  stall: ["sine", 0.3, [[660, 0, 0.12], [880, 0.14, 0.22]]],
  question: ["sine", 0.2, [[523, 0, 0.12], [698, 0.14, 0.18]]],
  win: ["triangle", 0.35, [[523, 0, 0.14], [659, 0.13, 0.14], [784, 0.26, 0.14], [1047, 0.39, 0.35]]],
  camera: ["square", 0.08, [[392, 0, 0.12], [392, 0.2, 0.12]]],
};
const FADE = 0.015; // seconds; a note that starts or stops at once clicks
const AFTER_SIGNAL = 0.35; // seconds from a signal to the recording that follows it
/** Milliseconds. Safari before 27 hears only later that a cancelled utterance has stopped, and then drops the next (WebKit bug 191745). */
const AFTER_CANCEL = 300;
const VOICES_WAIT = 1500; // milliseconds that a browser may take to find its voices
/** Apple's singing, bleating and robotic voices. Safari lists them first, and calls every voice the default. */
const NOVELTY =
  /\b(Albert|Bad ?News|Bahh|Bells|Boing|Bubbles|Cellos|Deranged|Fred|Good ?News|Hysterical|Jester|Junior|Kathy|Organ|Princess|Ralph|Superstar|Trinoids|Whisper|Wobble|Zarvox|Eddy|Flo|Grandma|Grandpa|Reed|Rocko|Sandy|Shelley)\b/;
const SPEECHLESS = {
  topic: "voice",
  words: _("This browser has no voice for this language, so calls are spoken without names or cards. Add one in the system's settings for speech. On Linux, install `speech-dispatcher` and use Firefox."),
};

const tongue = (tag) => tag.toLowerCase().split(/[-_]/)[0];

/** The voice that suits best, among those of the page's language that keep the words, names and all, from the browser's maker. */
function bestVoice() {
  const wishes = [(one) => !NOVELTY.test(one.voiceURI), (one) => one.default, (one) => one.lang === navigator.language];
  const local = window.speechSynthesis?.getVoices().filter((voice) => voice.localService && tongue(voice.lang) === tongue(language)) ?? [];
  return wishes.reduce((voices, wish) => (voices.some(wish) ? voices.filter(wish) : voices), local)[0];
}

export class Voice {
  muted = localStorage.getItem("muted") === "true";
  #audio = new AudioContext();
  #tapped = false;
  #waited = false;
  #changed;
  #wasEnding = false;
  /** What was announced since the last interruption. Aborting it silences all of that. */
  #saying = new AbortController();
  #cancelling = null;
  #played = Promise.resolve();
  #recordings = new Map();

  /** `changed` is called when `muted`, `blocked` or `advice` has changed. */
  constructor(changed) {
    this.#changed = changed;
    this.#audio.addEventListener("statechange", changed);
    for (const gesture of ["click", "keyup"]) addEventListener(gesture, () => this.#wake());
    this.#recording("foul");
    // Chrome has no voices until it has been asked once.
    bestVoice();
    window.speechSynthesis?.addEventListener("voiceschanged", changed);
    setTimeout(() => {
      this.#waited = true;
      changed();
    }, VOICES_WAIT);
  }

  /** What to tell people who expect to hear names and cards. */
  get advice() {
    return this.#waited && !this.muted && !bestVoice() && SPEECHLESS;
  }

  /** Browsers keep a page silent until somebody has tapped it. */
  get blocked() {
    return this.#audio.state !== "running" && !this.#tapped;
  }

  toggle() {
    // The tap on "Turn sound on" is only there to be a tap.
    this.muted = !this.blocked && !this.muted;
    localStorage.setItem("muted", this.muted);
    if (this.muted) this.#interrupt();
    this.#changed();
  }

  announce({ tone, words, recording }) {
    if (this.muted) return;
    if (!this.blocked && SIGNALS[tone]) this.#signal(...SIGNALS[tone]);
    // A late call is worse than a clipped one, but the match may wait for its last round, and the next turn for that.
    const ending = ["win", "turn"].includes(tone);
    if (!(ending && this.#wasEnding)) this.#interrupt();
    this.#wasEnding = ending;
    const { signal } = this.#saying;
    const voice = bestVoice();
    const play = () => (this.#played = this.#played.then(() => this.#play(recording, signal)));
    const speak = () => signal.aborted || this.#speak(words, voice, play);
    if (!voice) play();
    else if (this.#cancelling) this.#cancelling.then(speak);
    else speak();
  }

  #interrupt() {
    this.#saying.abort();
    this.#saying = new AbortController();
    this.#played = Promise.resolve();
    const speech = window.speechSynthesis;
    if (speech?.speaking || speech?.pending) {
      speech.cancel();
      this.#cancelling ??= new Promise((resolve) => setTimeout(resolve, AFTER_CANCEL)).then(() => (this.#cancelling = null));
    }
  }

  #wake() {
    // Not every key counts with the browser: the Alt of an Alt-Tab is released over the page, and unlocks nothing.
    if (navigator.userActivation?.isActive === false) return;
    this.#audio.resume();
    if (this.#tapped) return;
    this.#tapped = true;
    // Safari speaks later only if it has once spoken during a tap.
    window.speechSynthesis?.speak(new SpeechSynthesisUtterance(""));
    this.#changed();
  }

  #signal(type, loudness, notes) {
    const audio = this.#audio;
    for (const [frequency, delay, seconds] of notes) {
      const [start, note, volume] = [audio.currentTime + delay, new OscillatorNode(audio, { type, frequency }), new GainNode(audio)];
      volume.gain.setValueAtTime(0, start).linearRampToValueAtTime(loudness, start + FADE);
      volume.gain.setValueAtTime(loudness, start + seconds - FADE).linearRampToValueAtTime(0, start + seconds);
      note.connect(volume).connect(audio.destination);
      note.start(start);
      note.stop(start + seconds);
    }
  }

  #speak(words, voice, failed) {
    const utterance = new SpeechSynthesisUtterance(unmarked(words));
    Object.assign(utterance, { voice, lang: voice.lang, rate: 1.1, onerror: failed });
    window.speechSynthesis.speak(utterance);
  }

  /** It ends when the recording has. */
  async #play(name, signal) {
    const buffer = name && !signal.aborted && (await this.#recording(name));
    if (!buffer || signal.aborted || this.blocked) return;
    const sound = new AudioBufferSourceNode(this.#audio, { buffer });
    sound.connect(this.#audio.destination);
    sound.start(this.#audio.currentTime + AFTER_SIGNAL);
    signal.addEventListener("abort", () => sound.stop());
    await new Promise((resolve) => (sound.onended = resolve));
  }

  /** A language may have none. */
  async #recording(name) {
    try {
      if (!this.#recordings.has(name)) {
        const response = await fetch(`/static/calls/${tongue(language)}/${name}.mp3`);
        this.#recordings.set(name, await this.#audio.decodeAudioData(await response.arrayBuffer()));
      }
      return this.#recordings.get(name);
    } catch {
      return null;
    }
  }
}

// Signals and speech, for players who are looking at their cards.

/** Notes as [hertz, start, seconds], after the wave and its loudness. */
const SIGNALS = {
  foul: ["sawtooth", 0.3, [[146, 0, 0.4], [155, 0, 0.4]]],
  race: ["sine", 0.3, [[587, 0, 0.14], [440, 0.14, 0.2]]],
  stall: ["sine", 0.3, [[660, 0, 0.12], [880, 0.14, 0.22]]],
  win: ["triangle", 0.35, [[523, 0, 0.14], [659, 0.13, 0.14], [784, 0.26, 0.14], [1047, 0.39, 0.35]]],
  camera: ["square", 0.08, [[392, 0, 0.12], [392, 0.2, 0.12]]],
};
const FADE = 0.015; // seconds; a note that starts or stops at once clicks

export class Voice {
  muted = localStorage.getItem("muted") === "true";
  #audio = new AudioContext();
  #tapped = false;
  #changed;
  #lastTone;

  /** `changed` is called when `muted` or `blocked` has changed. */
  constructor(changed) {
    this.#changed = changed;
    this.#audio.addEventListener("statechange", changed);
    for (const gesture of ["click", "keyup"]) addEventListener(gesture, () => this.#wake());
    // Chrome has no voices until it has been asked once.
    window.speechSynthesis?.getVoices();
  }

  /** Browsers keep a page silent until somebody has tapped it. */
  get blocked() {
    return this.#audio.state !== "running" && !this.#tapped;
  }

  toggle() {
    // The tap on "Turn sound on" is only there to be a tap.
    this.muted = !this.blocked && !this.muted;
    localStorage.setItem("muted", this.muted);
    if (this.muted) window.speechSynthesis?.cancel();
    this.#changed();
  }

  announce({ tone, words }) {
    if (this.muted) return;
    if (!this.blocked && SIGNALS[tone]) this.#signal(...SIGNALS[tone]);
    this.#speak(words, tone);
  }

  #wake() {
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

  #speak(words, tone) {
    const speech = window.speechSynthesis;
    if (!speech) return;
    // A late call is worse than a clipped one, but the match may wait for its last round.
    if (!(tone === "win" && this.#lastTone === "win")) speech.cancel();
    this.#lastTone = tone;
    const utterance = new SpeechSynthesisUtterance(words);
    // The other voices send the words, names and all, to the browser's maker.
    const local = speech.getVoices().filter((voice) => voice.localService);
    const english = local.filter((voice) => voice.lang.startsWith("en"));
    const voice = english.find((one) => one.default) ?? english.find((one) => one.lang === navigator.language) ?? english[0] ?? local[0];
    if (voice) utterance.voice = voice;
    else if (speech.getVoices().length) return;
    [utterance.lang, utterance.rate] = [voice?.lang ?? "en", 1.1];
    speech.speak(utterance);
  }
}

// A video that is moved by whole frames. A browser knows only times, so the server lists those of the frames.

const SLOW = 0.25;
const INTO_FRAME = 0.002; // seconds; a seek to a frame's very start may show the frame before

export class Player {
  #video;
  #frames;

  constructor(video, frames) {
    this.#video = video;
    this.#frames = frames;
  }

  /** The time of the frame on show. */
  get t() {
    return this.#frames[this.#index(this.#video.currentTime)];
  }

  /** Pause on the frame that is on show at `t`. */
  show(t) {
    this.#seek(this.#index(t));
  }

  step(frames) {
    this.#seek(this.#index(this.#video.currentTime) + frames);
  }

  toggle() {
    // A play that a step interrupts is rejected, and that is no fault.
    if (this.#video.paused) this.#video.play().catch(() => {});
    else this.#video.pause();
  }

  /** Whether it is now slow. */
  toggleSlow() {
    this.#video.playbackRate = this.#video.playbackRate === 1 ? SLOW : 1;
    return this.#video.playbackRate === SLOW;
  }

  #index(t) {
    return Math.max(0, this.#frames.findLastIndex((start) => start <= t + INTO_FRAME / 2));
  }

  #seek(index) {
    this.#video.pause();
    this.#video.currentTime = this.#frames[Math.min(Math.max(index, 0), this.#frames.length - 1)] + INTO_FRAME;
  }
}

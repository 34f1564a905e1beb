/** @import { Timing } from "./types.js" */
import { Backoff } from "./backoff.js";
import { parsed } from "./http.js";

/**
 * @typedef {object} LinkListener
 * @property {() => void} opened
 * @property {(frame: any) => void} received
 * @property {(code?: number) => void} lost
 * @property {() => void} stalled
 */

/** A socket that is dialled again whenever it closes or falls silent, until it is stopped. */
export class Link {
  #open;
  #listener;
  #silence;
  #doubt;
  #backoff;
  #stopped = false;
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /**
   * @param {() => WebSocket} open
   * @param {Timing} timing
   * @param {LinkListener} listener
   */
  constructor(open, timing, listener) {
    this.#open = open;
    this.#listener = listener;
    this.#silence = timing.ping;
    this.#doubt = timing.doubt ?? Infinity;
    this.#backoff = new Backoff(timing.firstRetry, timing.longestRetry);
  }

  dial() {
    const socket = (this.#socket = this.#open());
    socket.onopen = () => this.#listener.opened();
    socket.onclose = ({ code }) => this.drop(code);
    // A close always follows. Node's `ws` throws an error that nothing listens for.
    socket.onerror = () => {};
    socket.onmessage = ({ data }) => {
      this.#watch();
      const frame = parsed(data);
      if (frame) this.#listener.received(frame);
    };
    this.#watch();
  }

  /** @param {object} frame */
  send(frame) {
    const socket = this.#socket;
    if (socket && socket.readyState === socket.OPEN) socket.send(JSON.stringify(frame));
  }

  /** This socket has proved itself, so the next wait is a short one again. */
  works() {
    this.#backoff.reset();
  }

  /** @param {number} [code] */
  drop(code) {
    this.#hangUp();
    this.#listener.lost(code);
    if (!this.#stopped) this.#after(this.#backoff.next(), () => this.dial());
  }

  stop() {
    this.#stopped = true;
    this.#hangUp();
  }

  #hangUp() {
    const socket = /** @type {WebSocket & {terminate?: () => void}} */ (this.#socket);
    clearTimeout(this.#timer);
    this.#socket = undefined;
    if (!socket) return;
    socket.onopen = socket.onclose = socket.onmessage = null;
    socket.close();
    // `ws` would keep Node running for half a minute, waiting for a dead server's goodbye.
    socket.terminate?.();
  }

  #watch() {
    const wait = Math.min(this.#silence, this.#doubt);
    this.#after(wait, () => {
      this.send({ op: "ping" });
      this.#after(wait, () => {
        if (wait === this.#silence) return this.drop();
        // A slow server or network may yet answer, so it is given as long as ever.
        this.#after(2 * (this.#silence - wait), () => this.drop());
        this.#listener.stalled();
      });
    });
  }

  /** @type {(wait: number, act: () => void) => void} */
  #after(wait, act) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(act, wait);
  }
}

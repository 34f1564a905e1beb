/** @import { Accepted, LogEvent, Update } from "./types.js" */
import { Backoff } from "./backoff.js";
import { RollbookError } from "./errors.js";

// The server hangs up on a frame much larger than this, so it would be sent again for ever.
const MOST_BYTES = 4_000_000;

/**
 * @typedef {object} Letter
 * @property {{id: string}} command
 * @property {string} [member] Whom an app gives it for.
 * @property {(accepted: Accepted) => void} resolve
 * @property {(error: RollbookError) => void} reject
 * @property {boolean} [sent]
 * @property {Update} [update]
 */

/**
 * Commands that await an answer. Only the oldest is ever on the wire: if the server asked for it
 * again, one that had been sent behind it would overtake it.
 */
export class Outbox {
  /** @type {Letter[]} */
  #letters = [];
  /** @type {"shut" | "ready" | "awaiting" | "pausing"} */
  #phase = "shut";
  #backoff = new Backoff(50, 2000);
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #transmit;
  #askAgain;

  /**
   * @param {(command: object, member?: string) => void} transmit
   * @param {(command: object, member?: string) => Promise<{seq: number, events: LogEvent[]}>} askAgain
   */
  constructor(transmit, askAgain) {
    this.#transmit = transmit;
    this.#askAgain = askAgain;
  }

  /** @type {(command: {id: string, [field: string]: unknown}, member?: string) => Promise<Accepted>} */
  add(command, member) {
    return new Promise((resolve, reject) => {
      // An answer could not name any other id, and would be awaited for ever.
      if (typeof command.id !== "string" || !/^\P{C}{1,200}$/u.test(command.id)) {
        throw new RollbookError("bad_command", "An `id` is 1 to 200 printable characters.");
      }
      const text = JSON.stringify(command);
      if (new TextEncoder().encode(text).length > MOST_BYTES) {
        const message = "A command of over 4 MB cannot go by the socket. Split it up.";
        throw new RollbookError("too_large", message, { id: command.id });
      }
      // A copy, since a resent command must not differ even if the caller changes `args`.
      this.#letters.push({ command: JSON.parse(text), member, resolve, reject });
      this.#sendOldest();
    });
  }

  /** @param {string} id */
  #unsent(id) {
    return this.#letters.findIndex(({ command, sent }) => command.id === id && !sent);
  }

  /** @param {string} id */
  mayWithdraw(id) {
    return this.#unsent(id) >= 0;
  }

  /** @param {string} id */
  withdraw(id) {
    const at = this.#unsent(id);
    if (at < 0) return false;
    const [{ reject }] = this.#letters.splice(at, 1);
    reject(new RollbookError("withdrawn", "It was taken back before it was sent.", { id }));
    return true;
  }

  open() {
    if (this.#phase === "shut") this.#carryOn();
  }

  shut() {
    clearTimeout(this.#timer);
    this.#phase = "shut";
  }

  /** @type {(update: Update, member: string) => void} */
  saw(update, member) {
    const [letter] = this.#letters;
    const id = letter?.command.id;
    const giver = letter?.member ?? member;
    if (letter && update.events.some((event) => event.command === id && event.member === giver)) {
      letter.update = update;
    }
  }

  /** @param {{id: string, seq: number, unused_dice?: number[], unused_cards?: string[]}} ack */
  acknowledged({ id, seq, unused_dice, unused_cards }) {
    const [letter] = this.#letters;
    if (this.#phase !== "awaiting" || letter.command.id !== id) return;
    if (letter.update?.seq === seq) return this.#accept(letter, { ...letter.update, unused_dice, unused_cards });
    // It was stored before this client's welcome. Only HTTP gives the first answer's events.
    this.#askAgain(letter.command, letter.member).then(
      (answer) => this.#accept(letter, answer),
      (error) => this.#letters[0] === letter && this.refused(error),
    );
  }

  /** @param {{id?: string | null, code: string, message: string, retry?: boolean}} reject */
  refused({ id, code, message, retry }) {
    if (this.#phase !== "awaiting" || (id != null && id !== this.#letters[0].command.id)) return;
    if (retry) {
      this.#phase = "pausing";
      this.#timer = setTimeout(() => this.#carryOn(), this.#backoff.next());
    } else {
      const [{ command, reject }] = this.#letters;
      reject(new RollbookError(code, message, { id: command.id }));
      this.#next();
    }
  }

  /** @param {RollbookError} why */
  abandon({ code, message }) {
    this.shut();
    for (const { command, reject, sent } of this.#letters.splice(0)) {
      reject(new RollbookError(code, message, { id: command.id, retry: sent }));
    }
  }

  /** @type {(letter: Letter, commit: {seq: number, events: LogEvent[], unused_dice?: number[], unused_cards?: string[]}) => void} */
  #accept(letter, { seq, events: all, unused_dice: unusedDice, unused_cards: unusedCards }) {
    if (this.#letters[0] !== letter) return;
    const events = all.map((event) => seenBy(event, letter.member));
    const outcome = events.map(({ data }) => data?.outcome || data?.sorted_as).findLast(Boolean) ?? null;
    const spare = { ...(unusedDice && { unusedDice }), ...(unusedCards && { unusedCards }) };
    letter.resolve({ id: letter.command.id, seq, events, outcome, ...spare });
    this.#next();
  }

  #next() {
    this.#letters.shift();
    this.#backoff.reset();
    if (this.#phase !== "shut") this.#carryOn();
  }

  #carryOn() {
    clearTimeout(this.#timer);
    this.#phase = "ready";
    this.#sendOldest();
  }

  #sendOldest() {
    const [letter] = this.#letters;
    if (this.#phase !== "ready" || !letter) return;
    this.#phase = "awaiting";
    letter.sent = true;
    this.#transmit(letter.command, letter.member);
  }
}

/**
 * An app's socket also carries what only its other members may read.
 * @type {(event: LogEvent, member?: string) => LogEvent}
 */
function seenBy(event, member) {
  const isTheirs = !member || !event.audience || event.audience.includes(member);
  return isTheirs ? event : { seq: event.seq, hash: event.hash, sealed: true };
}

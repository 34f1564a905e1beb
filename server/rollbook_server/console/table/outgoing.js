/** The commands that are on their way. They outlive a reload, and none fails without a word. */
/** @import {Accepted} from "/client/index.js" */
/** @import {Giving, Letter, Table} from "./table.js" */
/** @import {Json, State} from "./types.js" */
import { RollbookError } from "/client/index.js";
import { explain, Handled, Mistake } from "../ui/failures.js";
import { redraw } from "../ui/screen.js";
import { Kept } from "../ui/storage.js";
import { label, spaced } from "../ui/words.js";
import { anyName } from "./names.js";

const LONGEST = 80;

/** @param {State} state @param {unknown} value @returns {string[]} */
function namesIn(state, value) {
  if (typeof value === "string") return [anyName(state, value) ?? value];
  const parts = value && typeof value === "object" ? Object.values(value) : [];
  return parts.flatMap((each) => namesIn(state, each));
}

/** @param {State} state @param {string} type @param {Json} args */
export function wordsFor(state, type, args) {
  const move = state.actions.moves.find(
    (each) =>
      each.type === type && Object.entries(each.args).every(([name, is]) => args[name] === is),
  );
  const details = Object.entries(args)
    .filter(([name]) => !move || name in move.choose)
    .flatMap(([name, value]) =>
      typeof value === "number" ? `${label(name).toLowerCase()} ${value}` : namesIn(state, value),
    );
  const letters = [...[move?.label ?? spaced(type), details.join(", ")].filter(Boolean).join(": ")];
  return letters.slice(0, LONGEST).join("") + (letters.length > LONGEST ? "…" : "");
}

/** Until then, nobody needs telling that it is on its way, or which command a refusal is of. */
const SLOW_MS = 600;
/** After this long the game has gone on without it, so its giver is asked first. */
const STALE_MS = 30 * 60_000;

export class Outgoing {
  /** @type {{letter: Letter, slow: boolean, again: boolean, done: Promise<Accepted>}[]} */
  pending = [];
  /** From an earlier visit. @type {Letter[]} */
  held = [];
  /** @type {{letter: Letter, reason: string}[]} */
  refused = [];
  /** @type {Kept<Letter[]> | undefined} */
  #kept;
  /** @type {Kept<Outgoing["refused"]> | undefined} */
  #keptRefusals;

  /** @param {Table} table */
  constructor(table) {
    this.table = table;
  }

  /** Sends what this seat left unanswered. Its id makes that safe, even if it was stored. */
  resume() {
    const { seat, you, client } = this.table;
    const none = /** @type {Letter[]} */ ([]);
    this.#kept = new Kept("localStorage", `outgoing ${seat.session} ${you.id}`, none);
    this.#keptRefusals = new Kept("localStorage", `refused ${seat.session} ${you.id}`, this.refused);
    this.refused = this.#keptRefusals.get();
    for (const letter of this.#kept.get()) {
      if (Date.now() - letter.time > STALE_MS || client.keyChange) this.held.push(letter);
      else this.release(letter);
    }
  }

  /** @param {Letter} letter */
  release(letter) {
    this.held = this.held.filter((each) => each !== letter);
    this.#send(letter, { watched: () => false, again: true }).catch(() => {});
  }

  /** Gives up on one that is held or refused. @param {Letter} letter */
  dismiss(letter) {
    this.held = this.held.filter((each) => each !== letter);
    this.#setRefused(this.refused.filter((each) => each.letter !== letter));
    this.#forget(letter);
  }

  /** @param {Letter} letter */
  takeBack({ id, words }) {
    if (!this.table.client.withdraw(id)) throw new Mistake(`“${words}” has been sent already.`);
  }

  /** @param {string | undefined} question its id */
  answerTo(question) {
    return this.pending.find(({ letter }) => question && letter.extras.question === question)?.letter;
  }

  /** @param {string} type @param {Json} args @param {Giving} giving @returns {Promise<Accepted>} */
  async give(type, args, { dice, expect, asked = [], watched }) {
    const { questions } = this.table;
    const pinned = questions.answeredBy(type, args, asked);
    const question = pinned ?? questions.answeredBy(type, args);
    if (question) args = questions.spelledOut(question, type, args);
    else if (questions.mayAnswerUnseen(type)) expect ??= this.table.seq;
    const extras = { dice, expect, question: question?.id };

    // A second click while the first awaits its answer gives nothing twice.
    const last = this.pending.at(-1);
    const alike = last && [last.letter.type, last.letter.args, last.letter.extras];
    if (last && JSON.stringify(alike) === JSON.stringify([type, args, extras])) return last.done;
    const twin = this.answerTo(question?.id);
    if (twin) throw new Mistake(`“${twin.words}” is already on its way as the answer to that.`);
    if (!pinned && questions.isSettling(type, args))
      throw new Mistake("The game has just moved on. Look at what is asked now.");

    const letter = this.#letter(type, args, extras);
    this.#kept?.set([...this.#kept.get(), letter]);
    this.table.news.acted();
    return this.#send(letter, { watched, again: false });
  }

  /** For one that was given, but never set out.
   * @param {string} type @param {Json} args @param {string} reason */
  refuse(type, args, reason) {
    this.#setRefused([...this.refused, { letter: this.#letter(type, args, {}), reason }]);
    redraw();
  }

  /** @param {string} type @param {Json} args @param {Letter["extras"]} extras @returns {Letter} */
  #letter(type, args, extras) {
    // The id goes into the command's dice, so nobody else may be able to guess it.
    const id = [...crypto.getRandomValues(new Uint32Array(4))].map((n) => n.toString(36)).join("-");
    const words = wordsFor(this.table.state, type, args);
    return structuredClone({ id, type, args, extras, words, time: Date.now() });
  }

  /** @param {Letter} letter @param {{watched?: () => boolean, again: boolean}} how */
  #send(letter, { watched, again }) {
    const { client, answering } = this.table;
    const { id, type, args, extras } = letter;
    const timer = setTimeout(() => ((sending.slow = true), redraw()), SLOW_MS);
    /** @type {Outgoing["pending"][number]} */
    const sending = {
      letter,
      slow: !answering,
      again,
      done: client
        .send(type, args, { ...extras, id })
        .then(
          (accepted) => (this.#forget(letter), accepted),
          (error) => Promise.reject(this.#failed(letter, error, watched?.() ?? !sending.slow)),
        )
        .finally(() => {
          clearTimeout(timer);
          this.pending = this.pending.filter((each) => each !== sending);
          redraw();
        }),
    };
    this.pending.push(sending);
    return sending.done;
  }

  /** @param {Letter} letter @param {unknown} error @param {boolean} watched */
  #failed(letter, error, watched) {
    if (this.table.client.error)
      return new Mistake(`“${letter.words}” is kept, for when you take that seat here again.`);
    this.#forget(letter);
    if (error instanceof RollbookError && error.code === "withdrawn") return new Handled();
    if (watched) return error;
    this.#setRefused([...this.refused, { letter, reason: explain(error) }]);
    return new Handled();
  }

  /** @param {Outgoing["refused"]} refused */
  #setRefused(refused) {
    this.refused = refused;
    this.#keptRefusals?.set(refused);
  }

  /** Another tab may hold the same seat, so the list is read afresh. @param {Letter} letter */
  #forget({ id }) {
    this.#kept?.set(this.#kept.get().filter((each) => each.id !== id));
  }
}

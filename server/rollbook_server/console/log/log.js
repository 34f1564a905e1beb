/** The latest stretch of the log, kept up to date, and reaching back as far as it is asked to. */
/** @import {Rollbook} from "/client/index.js" */
/** @import {Telling} from "./tellings.js" */
/** @import {LogEvent} from "../table/types.js" */
import { RollbookError } from "/client/index.js";
import { attempt } from "../ui/screen.js";
import { commitsOf } from "./lines.js";
import { isCorrection, tellingsIn } from "./tellings.js";

const PAGE = 250;
const LONGEST_PAGE = 1000;

export class Log {
  /** Oldest first. @type {LogEvent[]} */
  events = [];
  #most = 2 * PAGE;
  /** Whether the `undone` marks, or the events themselves, have to be read again. */
  #stale = true;
  #reading = false;
  /** @type {{of: LogEvent[], tellings: Telling[]} | undefined} */
  #standing;

  /** @param {Rollbook} client */
  constructor(client) {
    this.client = client;
    client.on("welcome", ({ resumed }) => {
      if (!resumed) this.events = [];
      this.#stale ||= !resumed;
    });
    client.on("update", ({ events }) => {
      this.#merge(/** @type {LogEvent[]} */ (events));
      this.#stale ||= events.some((event) => event.data?.out && event.data.back);
    });
    client.on("state", () => this.#stale && !this.#reading && attempt(() => this.#refresh()));
  }

  get hasEarlier() {
    return this.events.length > 0 && this.events[0].seq > 1;
  }

  async earlier() {
    this.#most += PAGE;
    await this.#page(this.events[0].seq);
  }

  /** The game commands that are in effect, in the order of play, as they were last told. */
  standing() {
    if (this.#standing?.of !== this.events) {
      const tellings = tellingsIn(this.events).filter(({ events }) => !events[0].undone);
      this.#standing = { of: this.events, tellings: tellings.sort((one, other) => one.at - other.at) };
    }
    return this.#standing.tellings;
  }

  /** @param {LogEvent[]} events */
  #merge(events) {
    const bySeq = new Map([...this.events, ...events].map((event) => [event.seq, event]));
    const all = [...bySeq.values()].sort((one, other) => one.seq - other.seq);
    const commits = commitsOf(all);
    let start = all.length;
    // A long correction must not push the latest play out, so it takes up little room.
    for (let room = this.#most; room > 0 && commits.length > 0; ) {
      const commit = commits.pop() ?? [];
      const free = isCorrection(commit);
      start -= free ? commit.length : Math.min(commit.length, room);
      room -= free ? Math.min(commit.length, PAGE / 10) : commit.length;
    }
    this.events = all.slice(start);
  }

  /** Whether the earliest line that it holds may lie in the middle of a correction. */
  get #insideCorrection() {
    const [first = []] = commitsOf(this.events);
    return this.hasEarlier && isCorrection(first);
  }

  /** @param {number} before @returns {Promise<number>} where the page starts */
  async #page(before, limit = PAGE) {
    const { events } = await this.client.get("/events", { before, limit });
    this.#merge(events);
    return events[0]?.seq ?? 1;
  }

  async #refresh() {
    this.#reading = true;
    try {
      while (this.#stale) {
        this.#stale = false;
        let before = await this.#page(this.client.seq + 1);
        while (before > (this.events[0]?.seq ?? 1)) before = await this.#page(before, LONGEST_PAGE);
        while (this.#insideCorrection && before === this.events[0].seq)
          before = await this.#page(before, LONGEST_PAGE);
      }
    } catch (error) {
      // The next update or reconnection tries again.
      this.#stale = true;
      if (!(error instanceof RollbookError)) throw error;
    } finally {
      this.#reading = false;
    }
  }
}

import { Audience } from "./audience.js";
import { checkCommit } from "./commit.js";
import { readEntry } from "./entry.js";
import { END, ENTRY, TITLE, checkFormat, readAs } from "./formats.js";
import { History } from "./history.js";
import { holdAgainstSaved } from "./known.js";
import { Log } from "./log.js";
import { checkMarkers } from "./markers.js";
import { Openings } from "./openings.js";
import { Presence } from "./presence.js";
import { anything, object } from "./shapes.js";
import { checkSignature, exportStatement } from "./signatures.js";
import { counted, standingsOfDeals, standingsOfRolls } from "./standings.js";
import { linesOf } from "./text.js";
import { followUndoing } from "./undoing.js";
import { Unsound, badEntry, unreadable } from "./unsound.js";
import { witnessesOfRolls } from "./witnessed.js";
/** @import { Proof } from "../types.js" */
/** @import { Known } from "./known.js" */
/** @import { Contents } from "./text.js" */

/** @param {unknown} value */
const entryOrEnd = (value) => (Object.hasOwn(object(value), "head") ? END(value) : ENTRY(value));

/** @param {Contents} file @param {Known} known */
export async function checkExport(file, known) {
  let line = 1;
  try {
    let reading, report, part;
    for ({ line, part } of linesOf(file)) {
      if (report) {
        readAs(part, anything, "a part of the export, which has ended");
        throw new Unsound("the export goes on after its end");
      }
      if (!reading) {
        const title = readAs(part, TITLE, "the first line of a Rollbook export", "export");
        reading = new Reading(title, line, known);
        continue;
      }
      const next = readAs(part, entryOrEnd, `entry ${reading.nextSeq}, nor the end of the export`);
      if ("head" in next) report = await reading.end(next);
      else await reading.add(next, line);
    }
    if (report) return report;
    throw unreadable(reading ? "the export stops before its signed end" : "the file is empty");
  } catch (error) {
    if (error instanceof Unsound) error.line ??= line;
    throw error;
  }
}

/** An export, as far as it has been read. */
class Reading {
  log = new Log({ hasGaps: false });
  history = new History();
  openings = new Openings(this.log);
  presence = new Presence(this.log);
  /** @type {Set<number>} */
  undone = new Set();

  /** @param {ReturnType<typeof TITLE>} title @param {number} line @param {Known} known */
  constructor(title, line, known) {
    this.title = title;
    this.titleLine = line;
    this.known = known;
    this.audience = new Audience(title.member);
  }

  get nextSeq() {
    return this.log.entries.size + 1;
  }

  /** @param {Proof} proof @param {number} line */
  async add(proof, line) {
    const seq = this.nextSeq;
    if (proof.seq !== seq) {
      throw badEntry({ seq }, `is missing: entry ${proof.seq} is in its place`);
    }
    const entry = await readEntry(proof, line);
    const commit = this.log.append(entry);
    holdAgainstSaved(entry, this.known);
    this.audience.admit(entry);
    if (seq < commit.last) return;
    this.history.follow(commit);
    await checkCommit(this.log, commit);
    await this.presence.follow(commit);
    for (const each of commit.entries) {
      followUndoing(this.undone, each);
      await this.openings.follow(each);
    }
    this.openings.close(commit.entries);
    checkMarkers(this.log, commit, this.undone);
  }

  /** @param {ReturnType<typeof END>} end */
  async end(end) {
    const { head, key } = end;
    const { latest } = this.log;
    const next = { seq: this.nextSeq };
    if (!latest || latest.seq < latest.last) throw badEntry(next, "is missing from its commit");
    if (head.log !== latest.log || head.seq !== latest.seq || head.hash !== latest.hash) {
      throw new Unsound(`the signed head is not the last entry, entry ${latest.seq}`);
    }
    await checkSignature(end, exportStatement(this.title, head), this.known.key);
    if (key !== this.history.key) {
      throw new Unsound("the export is not signed with the key that the log names");
    }
    const lastSaved = Math.max(...this.known.saved.keys());
    if (lastSaved > latest.seq) {
      throw badEntry(next, `is missing: the history that you saved went on to ${lastSaved}`);
    }
    checkFormat(this.title, this.log.format, this.titleLine);
    return { ...this.#counts(), witnessing: this.#witnessing(), key, head, heads: [head] };
  }

  #witnessing() {
    const { voids, drops, open } = this.presence;
    const rolls = [...witnessesOfRolls(this.log).values()].filter((each) => each.witnesses.length);
    const yours = rolls.filter((each) => each.witnesses.some(({ key }) => key === this.known.witness));
    return { rolls: rolls.length, yours: yours.length, voids, drops, isOpen: Boolean(open) };
  }

  #counts() {
    const { log, title } = this;
    const { name, role } = this.audience.reader();
    return {
      kind: /** @type {const} */ ("export"),
      session: title.session,
      member: title.member,
      name,
      role,
      rolls: counted(standingsOfRolls(log).values()),
      deals: counted(standingsOfDeals(log)),
      undone: [...log.notices.values()].filter(({ seq }) => this.undone.has(seq)).length,
      sealedEntries: [...log.entries.values()].filter(({ whole }) => !whole).length,
    };
  }
}

// A reveal, or the opening of a deal, makes earlier entries readable.
import { checkCommit } from "./commit.js";
import { hashOfText } from "./crypto.js";
import { handsAfter } from "./deals.js";
import { dataOf, isPublic, makeReadable } from "./entry.js";
import { badEntry } from "./unsound.js";
/** @import { Entry } from "./entry.js" */
/** @import { Data } from "./events.js" */
/** @import { Log } from "./log.js" */

/** @typedef {Data<"DealOpened">["opened"]} Opened */

export class Openings {
  /** @type {Set<number>} The positions of the rolls and deals that have had their opening. */
  #shown = new Set();
  #log;

  /** @param {Log} log */
  constructor(log) {
    this.#log = log;
  }

  /** @param {Entry} entry */
  async follow(entry) {
    const reveal = dataOf(entry, "RollsRevealed");
    if (reveal) await this.#reveal(entry, reveal);
    const opening = dataOf(entry, "DealOpened");
    if (opening) await this.#openDeal(entry, opening);
  }

  /**
   * Holds what a commit says that it has opened against what it has.
   * @param {Entry[]} entries
   */
  close(entries) {
    for (const entry of entries) {
      const claim = dataOf(entry, "SecretsOpened");
      if (!claim) continue;
      const { after, before, rolls, whole } = claim;
      if (after < 0 || before <= after || before > entry.first) {
        throw badEntry(entry, "opens a stretch that is not before it");
      }
      const revealed = entries.flatMap((each) => dataOf(each, "RollsRevealed")?.rolls ?? []).length;
      if (rolls !== revealed) throw badEntry(entry, `claims ${rolls} rolls, but opens ${revealed}`);
      for (const { roll, seq, secret, seeded } of whole ? this.#log.notices.values() : []) {
        if (secret && seeded && after < seq && seq < before && !this.#shown.has(seq)) {
          throw badEntry(entry, `claims a whole stretch, but leaves roll ${roll} secret`);
        }
      }
    }
  }

  /** @param {Entry} entry @param {Data<"RollsRevealed">} reveal */
  async #reveal(entry, { rolls, opened }) {
    await this.#open(entry, opened);
    for (const roll of rolls) {
      const notice = this.#log.notices.get(roll);
      if (!notice || !opened.some(({ seq }) => seq === notice.seq)) {
        throw badEntry(entry, `reveals roll ${roll} without opening it`);
      }
      this.#show(entry, `roll ${roll}`, notice.seq, notice.seeded);
    }
  }

  /** @param {Entry} entry @param {Data<"DealOpened">} opening */
  async #openDeal(entry, { deal, opened }) {
    const gained = await this.#open(entry, opened);
    const listed = this.#log.deals.get(deal);
    if (!listed) throw badEntry(entry, `opens a deal at entry ${deal}, where there is none`);
    this.#show(entry, `the deal at entry ${deal}`, deal, listed.source === "server");
    for (const drawn of gained) {
      const draw = dataOf(drawn, "CardsDrawn");
      if (!draw) continue;
      const sides = Array.from(handsAfter(this.#log, drawn), ([, hand]) => hand.side);
      const isCovered = draw.to.every((side) => sides.includes(side));
      if (!isCovered) throw badEntry(entry, "leaves a hand unopened");
    }
  }

  /** @param {Entry} entry @param {string} what @param {number} seq @param {boolean} seeded */
  #show(entry, what, seq, seeded) {
    if (this.#shown.has(seq)) throw badEntry(entry, `opens ${what} a second time`);
    this.#shown.add(seq);
    if (!this.#log.entries.get(seq)?.event || (seeded && !this.#log.derived.has(seq))) {
      throw badEntry(entry, `opens ${what} without all that it takes to check it`);
    }
  }

  /**
   * @param {Entry} entry
   * @param {Opened} opened
   * @returns {Promise<Entry[]>} Those that were not readable before.
   */
  async #open(entry, opened) {
    const log = this.#log;
    const gained = [];
    for (const { seq, salt, body } of opened) {
      const earlier = log.entries.get(seq);
      if (!earlier || seq >= entry.first || isPublic(earlier)) {
        throw badEntry(entry, `opens entry ${seq}, which is no earlier secret`);
      }
      if ((await hashOfText(salt + body)) !== earlier.commitment) {
        throw badEntry(entry, `opens entry ${seq} as something other than what was sealed`);
      }
      if (!earlier.event) gained.push(makeReadable(earlier, salt, body));
    }
    const touched = gained.flatMap(({ seq, first }) => [
      log.commits.get(first) ?? [],
      ...(log.citing.get(seq) ?? []),
    ]);
    for (const commit of [...new Set(touched.flat())].sort((a, b) => a.first - b.first)) {
      await checkCommit(log, commit);
    }
    return gained;
  }
}

// An export holds whole just what its member may read.
import { dataOf, isFor } from "./entry.js";
import { refuseIfWithheld, withheld } from "./log.js";
import { Unsound, badEntry } from "./unsound.js";
/** @import { Entry } from "./entry.js" */

export class Audience {
  /** An export that is whole without being a GM's is the host's. @type {Map<string, {name: string, role: string}>} */
  #members = new Map([["host", { name: "The host", role: "gm" }]]);
  /** @type {Entry[]} Those for others only. They wait until the reader's role is known. */
  #undecided = [];
  #member;

  /** @param {string} member */
  constructor(member) {
    this.#member = member;
  }

  /** @param {Entry} entry */
  admit(entry) {
    const member = this.#member;
    refuseIfWithheld(entry, member);
    // An app's own export is a spectator's.
    const added = dataOf(entry, "AppAdded");
    const joined = added ? { member: added.app, name: added.name, role: "spectator" } : dataOf(entry, "MemberJoined");
    if (joined && this.#members.has(joined.member)) throw badEntry(entry, "seats a member twice");
    if (joined) this.#members.set(joined.member, joined);
    if (!isFor(entry, member)) this.#undecided.push(entry);
    const role = this.#members.get(member)?.role;
    if (!role) return;
    for (const each of this.#undecided.splice(0)) {
      if (role === "gm" && !each.whole) throw withheld(each, member);
      if (role !== "gm" && each.whole) throw badEntry(each, `is not for ${member} to read`);
    }
  }

  /** To be asked at the end, since a member may join at any time. */
  reader() {
    const reader = this.#members.get(this.#member);
    if (!reader) throw new Unsound(`the export is for ${this.#member}, who never joined`);
    return reader;
  }
}

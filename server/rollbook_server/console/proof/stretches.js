/** The stretches of a log whose secrets a GM would open together: its fights and its evenings. */
/** @import {Table} from "../table/table.js" */
/** @typedef {{title: string, after: number, before?: number}} Stretch with no `before`, it goes on */

/** @param {{seq: number, kind: string}[]} marks @returns {Stretch[]} oldest first */
export function fightsIn(marks) {
  /** @type {Stretch[]} */
  const fights = [];
  for (const { seq, kind } of marks) {
    const running = fights.at(-1)?.before === undefined && fights.at(-1);
    if (kind === "fight" && !running) fights.push({ title: `The fight from line ${seq}`, after: seq - 1 });
    if (kind === "fight_over" && running) running.before = seq;
  }
  return fights;
}

/** @param {Table} table @returns {Stretch[]} oldest first */
export function eveningsOf({ state: { evenings } }) {
  const first = evenings.length > 0 ? "Before the first evening" : "All play so far";
  return [
    { title: first, after: 0, before: evenings[0]?.at },
    ...evenings.map(({ number, title, at }, index) => ({
      title: `Evening ${number}: ${title}`,
      after: at,
      before: evenings[index + 1]?.at,
    })),
  ];
}

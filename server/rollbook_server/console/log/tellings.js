/** Game commands as the log tells them: first in their own commit, and perhaps again later. */
/** @import {LogEvent} from "../table/types.js" */
/**
 * @typedef {object} Telling
 * @property {number} at where the command was first given
 * @property {LogEvent[]} events its opening line first
 */

const ENDS_A_TELLING = ["CommandGiven", "CommandRetold", "CommandsKept", "CommandDropped"];

/**
 * Those whose opening line can be read. A sealed line may open the next, so it ends a retold one.
 * @param {LogEvent[]} events
 */
export function tellingsIn(events) {
  /** @type {Telling[]} */
  const tellings = [];
  /** @type {Telling | undefined} */
  let open;
  for (const event of events) {
    const { type, data, seq } = event;
    const opener = open?.events[0];
    const retold = opener?.type === "CommandRetold";
    if (event.sealed ? retold : ENDS_A_TELLING.includes(type) || event.command !== opener?.command)
      open = undefined;
    if (retold && ["DiceUsed", "Intervened"].includes(type)) open = undefined;
    if (type === "CommandRetold" || (type === "CommandGiven" && data.game))
      tellings.push((open = { at: data.at ?? seq, events: [] }));
    open?.events.push(event);
  }
  return tellings;
}

/**
 * Whether a commit is a correction, or the part of one that has been read.
 * @param {LogEvent[]} commit
 */
export function isCorrection(commit) {
  return commit.some(
    ({ type, data }) =>
      ["Corrected", "CommandRetold", "CommandsKept"].includes(type) ||
      (type === "Intervened" && data.kinds.includes("correction")),
  );
}

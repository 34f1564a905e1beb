/** What the packs of the table on show add to the console. A page shows one table at a time. */
/** @import {Scene, Table} from "../table/table.js" */
/** @import {LogEvent, State} from "../table/types.js" */
/** @import {PackConsole} from "./types.js" */
import { learnFromPacks } from "../ui/words.js";

/** Each pack in play, after those that it requires. @type {Map<string, PackConsole>} */
let active = new Map();
/** @type {Table | undefined} */
let table;

/** @param {Map<string, PackConsole>} modules @param {Table} [at] */
export function activate(modules, at) {
  [active, table] = [modules, at];
  const ofTheGame = at ? fromPacks("labelsFor").map((each) => each(at.state)) : [];
  learnFromPacks([...modules.keys()], [...ofTheGame, ...fromPacks("labels")]);
}

/** Whether an outcome is good news to this member, if a pack can say. @param {LogEvent} event */
export function toneFromPacks(event) {
  const tones = fromPacks("tone").map((tone) => table && tone(event, table.scene));
  return tones.findLast((tone) => tone !== undefined);
}

/**
 * @template {keyof PackConsole} Part
 * @param {Part} part
 * @param {State} [state] one from the past lacks the packs that were enabled later
 * @returns {NonNullable<PackConsole[Part]>[]} from each pack that has it
 */
export function fromPacks(part, state) {
  return [...active]
    .filter(([id]) => !state || state.packs.includes(id))
    .map(([, module]) => module[part])
    .filter((each) => each != null);
}

/**
 * One entry of a part, from the last pack that has it.
 * @template {"forms" | "kinds"} Part
 * @param {Part} part
 * @param {string} name
 * @param {State} [state]
 * @returns {NonNullable<PackConsole[Part]>[string] | undefined}
 */
export function lookUp(part, name, state) {
  /** @type {Record<string, any>[]} */
  const all = fromPacks(part, state);
  return all.findLast((each) => Object.hasOwn(each, name))?.[name];
}

/**
 * What each pack draws in a place.
 * @param {Scene} scene
 * @param {string} place
 * @param {...unknown} about such as the id of the character whose sheet it is
 */
export function sections(scene, place, ...about) {
  return fromPacks("sections", scene.state).map((each) => each[place]?.(scene, ...about));
}

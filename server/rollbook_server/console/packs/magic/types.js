/** What the console reads of this pack's state. /openapi.json has it in full. */
/** @import {Json} from "/console/pack.js" */
/** @import * as characters from "../characters/types.js" */
/**
 * @typedef {object} Spell
 * @property {string} name
 * @property {number} cost
 * @property {string} kind
 * @property {Json | null} effect
 * @property {string | null} description
 * @property {boolean} hidden
 * @property {string} aim
 * @property {number | null} max_targets
 * @property {string[]} shown_to
 *
 * @typedef {characters.Parts & {spells: Record<string, Spell>}} Parts
 * @typedef {import("/console/pack.js").Scene<Parts>} Scene
 * @typedef {Scene["state"]} State
 */
export {};

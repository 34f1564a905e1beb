/** What the console reads of this pack's state. /openapi.json has it in full. */
/** @import {Json, Modifier} from "/console/pack.js" */
/**
 * @typedef {object} Character a veiled one has only the fields up to `helpless`
 * @property {string} name
 * @property {string | null} owner
 * @property {string} [borrower]
 * @property {boolean} hidden
 * @property {boolean} veiled
 * @property {boolean} object
 * @property {string} status
 * @property {string[]} conditions
 * @property {string[]} [helpless] the conditions that make it so, if any do
 * @property {Record<string, number | null>} [condition_ends]
 * @property {number | null} [wakes_at]
 * @property {number | null} [dies_at]
 * @property {number} [hp]
 * @property {number} [max_hp]
 * @property {number} [sdc]
 * @property {number} [max_sdc]
 * @property {number} [power_points]
 * @property {number} [max_power_points]
 * @property {string} [psychic]
 * @property {Record<string, number>} [attributes]
 * @property {Record<string, number>} [attribute_bonuses]
 * @property {Json} [derived]
 * @property {Record<string, number>} [skills]
 * @property {Record<string, number>} [spells]
 * @property {Record<string, {damage: string | number, ranged: boolean, spends: string | null, effect: Json | null}>} [attacks]
 * @property {(Modifier & {applies_to: string[]})[]} [modifiers]
 * @property {Record<string, {value: number, max: number | null}>} [counters]
 * @property {Record<string, {count: number, note: string | null}>} [items]
 * @property {string | null} [notes]
 * @property {number} [actions]
 * @property {string | null} [default_defence]
 * @property {Record<string, {value: number, applies_to: string[]}[]>} [condition_modifiers]
 * @property {Record<string, {character: string | null}>} [condition_turns]
 * @property {Record<string, {sdc: number, damage: number, direct: boolean, healing: number}>} [condition_effects]
 *
 * @typedef {object} DefinedItem
 * @property {string} id
 * @property {string} name
 * @property {Json | null} effect
 * @property {string | null} description
 * @property {boolean} known
 * @property {string[]} shown_to
 *
 * @typedef {Record<string, {name: string} & Json>} Templates
 * @typedef {{key: string, label: string, least: number, most?: number, short?: string}} Attribute
 * @typedef {{attributes: Attribute[], hit_points: string}} SheetRules
 * @typedef {{clock: number, characters: Record<string, Character>, gm_notes: Record<string, string>, templates: Templates, items: Record<string, DefinedItem>}} Parts
 * @typedef {import("/console/pack.js").Scene<Parts>} Scene
 * @typedef {Scene["state"]} State
 */
export {};

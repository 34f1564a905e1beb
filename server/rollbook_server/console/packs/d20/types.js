/** What the console reads of this pack's state. /openapi.json has it in full. */
/** @import * as characters from "../characters/types.js" */
/**
 * @typedef {{order: string[], round: number, turn: string | null, initiative: Record<string, number>, action: number, actions_left: Record<string, number>}} Encounter
 * @typedef {{id: string, attacker: string, target: string, total: number, critical: boolean, location: string | null}} Hit
 * @typedef {{id: string, character: string, name: string, what: string, round: number | null, blind: boolean}} Call
 * @typedef {{character: string, name: string, effect: string}} BlindSave
 * @typedef {characters.Parts & {encounter: Encounter | null, pending_attacks: Hit[], calls: Call[], withheld: BlindSave[]}} Parts
 * @typedef {import("/console/pack.js").Scene<Parts>} Scene
 * @typedef {Scene["state"]} State
 */
export {};

/** What the console reads of this pack's state. /openapi.json has it in full. */
/** @import {Json} from "/console/pack.js" */
/**
 * @typedef {{name: string, target_number: number, range_mm: number, constant: boolean, physical: boolean, effect: string, description: string | null}} Power
 *
 * @typedef {object} Unit
 * @property {string} name
 * @property {string} side
 * @property {number} x
 * @property {number} y
 * @property {string[]} powers
 * @property {boolean} shielded
 * @property {boolean} force_weapon
 * @property {number} combat
 * @property {boolean} alive
 * @property {boolean} psyked_out
 * @property {string[]} stored
 *
 * @typedef {{psyker: string, power: string, target: string}} Casting
 *
 * @typedef {object} Battle
 * @property {number} turn
 * @property {string} step
 * @property {string | null} initiative
 * @property {string[]} waiting_for
 * @property {number} deck_size
 * @property {string[]} side_order
 * @property {Record<string, {hand_size: number, kept: string[], hand?: string[]}>} sides
 * @property {Record<string, Unit>} units
 * @property {Casting[]} constants
 * @property {(Casting & {force: number | string, thwart: number | string | null}) | null} cast
 * @property {{card: string, challenger: string, opponent: string, power: string | null, bids: Json} | null} contest
 * @property {string[]} acted
 * @property {string[]} dazed
 * @property {string[]} deploying
 *
 * @typedef {{id: string, name: string, units: {name: string}[], owner: string | null, shared: boolean}} Army
 * @typedef {{standing: Record<string, number>, losses: Record<string, number> | null, turns: number | null}} Result
 * @typedef {{powers: Record<string, Power>, armies: Record<string, Army>, battle: Battle | null, battle_result: Result | null}} Parts
 * @typedef {import("/console/pack.js").Scene<Parts>} Scene
 * @typedef {Scene["state"]} State
 */
export {};

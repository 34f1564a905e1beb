/** One command's lines as a piece of news: what came of it first, and whether it concerns you. */
/** @import {LogEvent} from "../table/types.js" */
/**
 * @typedef {object} Item
 * @property {number} seq
 * @property {LogEvent[]} commit
 * @property {LogEvent[]} lines the outcome first
 * @property {boolean} own this member gave it
 * @property {boolean} concerns someone else gave it, and it happened to this member
 *
 * @typedef {object} Reader
 * @property {string} member
 * @property {Set<string>} mine the ids of what they play, and their own
 * @property {string[]} routine types of event that are no news
 * @property {string[]} everyone types of event that happen to the whole table
 */
import { inStory } from "../log/lines.js";
import { isCorrection } from "../log/tellings.js";

/** @param {unknown} value @param {Set<string>} ids @returns {boolean} */
function mentions(value, ids) {
  if (typeof value === "string") return ids.has(value);
  const parts = value && typeof value === "object" ? Object.values(value) : [];
  return parts.some((each) => mentions(each, ids));
}

/** @param {LogEvent} event */
function isRoll({ type }) {
  return type === "DiceRolled";
}

/** @param {LogEvent[]} story @param {Reader} reader */
function outcomeFirst(story, { mine }) {
  const outcome = story.findIndex(({ data }) => data.outcome);
  const start = outcome >= 0 ? outcome : story.findIndex(isRoll) + 1;
  const results = story.slice(start).filter((event) => !isRoll(event));
  // What follows from an outcome, such as the damage, matters more than the outcome itself.
  if (outcome >= 0) results.reverse();
  const own = results.filter(({ data }) => mentions(data, mine));
  return [...new Set([...own, ...results, ...story.filter(isRoll).reverse(), ...story])];
}

/** @param {LogEvent[]} commit @param {Reader} reader @returns {Item | undefined} */
export function itemOf(commit, reader) {
  const told = isCorrection(commit)
    ? commit.filter(({ type }) => type === "Corrected" || type === "DisputeRuled")
    : commit.filter((event) => inStory(event) && !reader.routine.includes(event.type));
  const story = told.filter(({ undone }) => !undone);
  if (story.length === 0) return undefined;
  const own = story[0].member === reader.member;
  const concerns =
    !own &&
    story.some(({ type, data }) => reader.everyone.includes(type) || mentions(data, reader.mine));
  return { seq: story[0].seq, commit, lines: outcomeFirst(story, reader), own, concerns };
}

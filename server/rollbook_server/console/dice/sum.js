/** A roll drawn as the sum that it is: each die, what is done to it, and the total. */
/** @import {Json, Modifier} from "../table/types.js" */
import { h } from "../ui/dom.js";
import { counted, label, signed } from "../ui/words.js";
import { die, FATE_FACES } from "./die.js";

/**
 * @typedef {{use: number[], highest?: number, lowest?: number, at_least?: number, at_most?: number, fate?: boolean}} Pool
 * @typedef {{sides: import("./die.js").Sides, face: number, spurned?: string, succeeds?: boolean}} Thrown
 * @typedef {Thrown[] | string} Piece a pool's dice, or some arithmetic
 * @typedef {{pieces: Piece[], binding: number}} Phrase
 */

const MOST_DRAWN = 12;
const [SUM, PRODUCT, TERM] = [0, 1, 2];
/** @type {Record<string, [string, number]>} */
const SIGNS = { "+": ["+", SUM], "-": ["−", SUM], "*": ["×", PRODUCT], "/": ["÷", PRODUCT] };
/** In ems: the widths of a die and of a figure, and the most that a line of a tray holds. */
const WIDTHS = { die: 2.15, figure: 0.62, gap: 0.3, line: 17 };

/** @param {Modifier[]} modifiers */
export function addedBy(modifiers) {
  return modifiers.reduce((sum, { value }) => sum + value, 0);
}

/** @param {Json} roll @returns {Pool[]} */
const termsOf = ({ working }) => working.filter((/** @type {unknown} */ term) => typeof term === "object");

/** @param {Pool} pool */
const countsSuccesses = (pool) => (pool.at_least ?? pool.at_most) !== undefined;

/** Faces that are only sorted have no sum that means anything. @param {Json} roll */
export function hasSum(roll) {
  if (!roll.sorted_as || roll.modifiers.length > 0 || roll.checks.length > 0) return true;
  const isPlain = (/** @type {Pool | string | number} */ term) =>
    typeof term === "object" ? !term.fate && !countsSuccesses(term) : term === "+";
  return !roll.working.every(isPlain);
}

/** What follows its total, if that counts successes. @param {Json} roll */
export function unitOf(roll) {
  const pools = termsOf(roll);
  if (pools.length === 0 || !pools.every(countsSuccesses)) return "";
  return roll.total === 1 ? " success" : " successes";
}

/** As they are read and entered. @param {Json} roll @returns {string[]} */
export function facesOf(roll) {
  return poolsOf(roll).flat().map(({ sides, face }) => (sides === "F" ? FATE_FACES[face - 1] : `${face}`));
}

/** What follows the d in the name of each die. @param {Json} roll @returns {string[]} */
export function sidesOf(roll) {
  return poolsOf(roll).flat().map(({ sides }) => `${sides}`);
}

/** @param {Json} roll @returns {Thrown[][]} the dice of each pool, with those that do not count */
function poolsOf(roll) {
  const { faces, sides } = roll;
  let start = 0;
  return termsOf(roll).map((pool) => {
    const { use, highest, lowest, at_least: least = 1, at_most: most = Infinity } = pool;
    const best = use.toSorted((one, other) => (faces[one] - faces[other]) * (lowest == null ? -1 : 1));
    const [used, kept] = [new Set(use), new Set(best.slice(0, highest ?? lowest ?? use.length))];
    // A rerolled face comes just before the one that replaced it.
    const from = start;
    start = Math.max(start, ...use.map((index) => index + 1));
    return Array.from({ length: start - from }, (_, step) => from + step).map((index) => ({
      sides: pool.fate ? "F" : sides[index],
      face: faces[index],
      spurned: kept.has(index) ? undefined : used.has(index) ? "dropped" : "rerolled",
      succeeds: countsSuccesses(pool) ? least <= faces[index] && faces[index] <= most : undefined,
    }));
  });
}

/** @param {Phrase} left @param {string} operator @param {Phrase} right @returns {Phrase} */
function joined(left, operator, right) {
  const bound = (/** @type {Phrase} */ { pieces, binding }, /** @type {number} */ least) =>
    binding >= least ? pieces : ["(", ...pieces, ")"];
  const [sign, binding] = SIGNS[operator];
  const negates = operator === "-" && left.pieces.length === 1 && left.pieces[0] === "0";
  const before = negates ? [] : bound(left, binding);
  return { pieces: [...before, sign, ...bound(right, binding + 1)], binding };
}

/** The working is in postfix order. @param {Json} roll @returns {Piece[]} */
function piecesOf(roll) {
  const pools = poolsOf(roll).reverse();
  /** @type {Phrase[]} */
  const stack = [];
  for (const term of roll.working) {
    if (typeof term === "string") {
      const [left, right] = stack.splice(-2);
      stack.push(joined(left, term, right));
    } else {
      const piece = typeof term === "number" ? String(term).replace("-", "−") : (pools.pop() ?? []);
      stack.push({ pieces: [piece], binding: TERM });
    }
  }
  /** @type {Piece[]} */
  const pieces = [];
  for (const piece of stack[0].pieces) {
    const last = pieces.at(-1);
    if (typeof piece === "string" && typeof last === "string")
      pieces.splice(-1, 1, (last + piece).replace("+−", "−").replace("−−", "+"));
    else pieces.push(piece);
  }
  const added = addedBy(roll.modifiers);
  return added === 0 ? pieces : [...pieces, signed(added)];
}

/** @param {Thrown} thrown */
const worth = ({ sides, face, succeeds }) => Number(succeeds ?? (sides === "F" ? face - 2 : face));

/** A pool with too many dice to draw. @param {Piece} piece @param {boolean} isSum */
function summed(piece, isSum) {
  if (typeof piece === "string" || piece.length < 3) return piece;
  if (!isSum) return `[${piece.length} dice]`;
  const sum = piece.reduce((all, each) => all + (each.spurned ? 0 : worth(each)), 0);
  const counting = piece.filter(({ spurned }) => !spurned).length;
  return `[${sum} on ${counting < piece.length ? `${counting} of ` : ""}${piece.length} dice]`;
}

/** @param {Piece[]} pieces @param {string} result */
function widthOf(pieces, result) {
  const each = (/** @type {Piece} */ piece) =>
    WIDTHS.gap + piece.length * (typeof piece === "string" ? WIDTHS.figure : WIDTHS.die);
  return pieces.reduce((sum, piece) => sum + each(piece), 1.1 * (result.length + 1));
}

/** @param {Thrown} thrown */
const drawn = ({ sides, face, spurned, succeeds }) => die(sides, face, spurned, succeeds);

/** Its dice alone, to go beside words that give the sum. @param {Json} roll a DiceRolled's data */
export function diceOf(roll) {
  const dice = poolsOf(roll).flat();
  return h("span.dice", null,
    dice.slice(0, MOST_DRAWN).map(drawn),
    dice.length > MOST_DRAWN && h("small", null, `and ${dice.length - MOST_DRAWN} more`),
  );
}

/** As it lies in a tray, and as large as fits. @param {Json} roll a DiceRolled's data */
export function sumOf(roll) {
  const whole = piecesOf(roll);
  const [isSum, unit] = [hasSum(roll), unitOf(roll)];
  // The unit is set at half the size.
  const result = isSum ? `${roll.total}${unit.slice(unit.length / 2)}` : "";
  // Where the faces are the result, they are worth a third line.
  const room = WIDTHS.line * (unit || roll.sorted_as ? 3.2 : 2);
  const pieces = [whole, whole.map((piece) => summed(piece, isSum))].find(
    (each) => widthOf(each, result) <= room,
  ) ?? [`[${counted(roll.working.length, "step")} of working]`];
  return h("span.sum", { vars: { ems: widthOf(pieces, result) } },
    pieces.map((piece) =>
      typeof piece === "string" ? h("span.added", null, isSum || piece !== "+" ? piece : "and") : piece.map(drawn),
    ),
    isSum && h("b.total", null, roll.total, unit && h("small", null, unit)),
    roll.sorted_as && h("b.sorted", null, label(roll.sorted_as)),
  );
}

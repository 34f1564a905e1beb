/** A roll drawn as the sum that it is: each die, what is done to it, and the total. */
/** @import {Json, Modifier} from "../table/types.js" */
import { h } from "../ui/dom.js";
import { counted, signed } from "../ui/words.js";
import { die } from "./die.js";

/**
 * @typedef {{use: number[], highest?: number, lowest?: number}} Pool
 * @typedef {{sides: number, face: number, spurned?: string}} Thrown
 * @typedef {Thrown[] | string} Piece a pool's dice, or some arithmetic
 * @typedef {{pieces: Piece[], binding: number}} Phrase
 */

const MOST_DRAWN = 12;
const [SUM, PRODUCT, TERM] = [0, 1, 2];
/** @type {Record<string, [string, number]>} */
const SIGNS = { "+": ["+", SUM], "-": ["−", SUM], "*": ["×", PRODUCT], "/": ["÷", PRODUCT] };
/** In ems: the widths of a die and of a figure, and the most that two lines of a tray hold. */
const WIDTHS = { die: 2.15, figure: 0.62, gap: 0.3, most: 34 };

/** @param {Modifier[]} modifiers */
export function addedBy(modifiers) {
  return modifiers.reduce((sum, { value }) => sum + value, 0);
}

/** @param {Json} roll @returns {Thrown[][]} the dice of each pool, with those that do not count */
function poolsOf({ working, faces, sides }) {
  let start = 0;
  /** @type {Pool[]} */
  const pools = working.filter((/** @type {unknown} */ term) => typeof term === "object");
  return pools.map(({ use, highest, lowest }) => {
    const best = use.toSorted((one, other) => (faces[one] - faces[other]) * (lowest == null ? -1 : 1));
    const [used, kept] = [new Set(use), new Set(best.slice(0, highest ?? lowest ?? use.length))];
    // A rerolled face comes just before the one that replaced it.
    const from = start;
    start = Math.max(start, ...use.map((index) => index + 1));
    return Array.from({ length: start - from }, (_, step) => from + step).map((index) => ({
      sides: sides[index],
      face: faces[index],
      spurned: kept.has(index) ? undefined : used.has(index) ? "dropped" : "rerolled",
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

/** A pool with too many dice to draw. @param {Piece} piece */
function summed(piece) {
  if (typeof piece === "string" || piece.length < 3) return piece;
  const sum = piece.reduce((all, { face, spurned }) => all + (spurned ? 0 : face), 0);
  const counting = piece.filter(({ spurned }) => !spurned).length;
  return `[${sum} on ${counting < piece.length ? `${counting} of ` : ""}${piece.length} dice]`;
}

/** @param {Piece[]} pieces @param {number} total */
function widthOf(pieces, total) {
  const each = (/** @type {Piece} */ piece) =>
    WIDTHS.gap + piece.length * (typeof piece === "string" ? WIDTHS.figure : WIDTHS.die);
  return pieces.reduce((sum, piece) => sum + each(piece), 1.1 * (String(total).length + 1));
}

/** @param {Thrown} thrown */
const drawn = ({ sides, face, spurned }) => die(sides, face, spurned);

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
  const pieces = [whole, whole.map(summed)].find(
    (each) => widthOf(each, roll.total) <= WIDTHS.most,
  ) ?? [`[${counted(roll.working.length, "step")} of working]`];
  return h("span.sum", { vars: { ems: widthOf(pieces, roll.total) } },
    pieces.map((piece) =>
      typeof piece === "string" ? h("span.added", null, piece) : piece.map(drawn),
    ),
    h("b.total", null, roll.total),
  );
}

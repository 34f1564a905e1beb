// From a roll's faces to its total and its verdicts. In BigInt, so that no step is rounded.
import { badEntry } from "./unsound.js";
/** @import { Entry } from "./entry.js" */
/** @import { Roll } from "./events.js" */

/** @typedef {Exclude<Roll["working"][number], string | number>} Pool */

const LIMIT = BigInt(Number.MAX_SAFE_INTEGER);

/** @type {Record<string, (left: bigint, right: bigint) => bigint>} */
const OPERATORS = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  // BigInt rounds towards zero, and the format towards minus infinity.
  "/": (left, right) => left / right - ((left % right) * right < 0n ? 1n : 0n),
};

/** @type {Record<string, (total: bigint, target: bigint) => boolean>} */
const COMPARISONS = {
  under: (total, target) => total < target,
  at_most: (total, target) => total <= target,
  at_least: (total, target) => total >= target,
  over: (total, target) => total > target,
};

/** @param {number[]} values */
const sum = (values) => values.reduce((total, value) => total + BigInt(value), 0n);

/** @type {(base: number | bigint, modifiers: Roll["modifiers"]) => bigint} */
export const modified = (base, modifiers) =>
  BigInt(base) + sum(modifiers.map(({ value }) => value));

/** @param {Roll} roll */
export const naturalOf = ({ naturals, faces, natural = faces[0] }) =>
  naturals.find(({ low, high }) => low <= natural && natural <= high);

/** @type {(entry: Entry, roll: Roll) => void} */
export function checkArithmetic(entry, roll) {
  const total = modified(workOut(entry, roll), roll.modifiers);
  if (total !== BigInt(roll.total)) {
    throw badEntry(entry, `has a total of ${roll.total}, but its working makes ${total}`);
  }
  if (roll.naturals.length && !roll.faces.length) throw badEntry(entry, "has naturals but no die");
  if (roll.natural !== undefined) {
    const pool = roll.working.find((term) => typeof term === "object");
    if (!pool || !keptOf(entry, pool, new Map(roll.faces.entries())).includes(roll.natural)) {
      throw badEntry(entry, "has a natural face that does not count");
    }
  }
  for (const { target, verdict } of roll.checks) {
    const holds = COMPARISONS[target.comparison](total, modified(target.base, target.modifiers));
    const due = naturalOf(roll)?.verdict ?? (holds ? "success" : "failure");
    if (verdict !== due) {
      throw badEntry(entry, `has the verdict ${verdict}, but the dice say ${due}`);
    }
  }
}

/** @type {(entry: Entry, roll: Roll) => bigint} */
function workOut(entry, { working, faces, sides }) {
  const unused = new Map(faces.entries());
  /** @type {bigint[]} */
  const stack = [];
  for (const term of working) {
    let value;
    if (typeof term === "number") value = BigInt(term);
    else if (typeof term === "string") value = operate(entry, term, stack.splice(-2));
    else value = valueOf(entry, term, keptOf(entry, term, unused), sides);
    if (value > LIMIT || value < -LIMIT) throw badEntry(entry, "has a working that passes 2^53");
    stack.push(value);
  }
  if (stack.length !== 1) throw badEntry(entry, "has a working that does not come to one number");
  return stack[0];
}

/** @type {(entry: Entry, pool: Pool, kept: number[], sides: number[]) => bigint} */
function valueOf(entry, { use, at_least: least, at_most: most, fate }, kept, sides) {
  if ([least, most, fate].filter((each) => each !== undefined).length > 1) {
    throw badEntry(entry, "reads one pool in two ways");
  }
  if (least !== undefined) return BigInt(kept.filter((face) => face >= least).length);
  if (most !== undefined) return BigInt(kept.filter((face) => face <= most).length);
  if (!fate) return sum(kept);
  if (use.some((die) => sides[die] !== 3)) {
    throw badEntry(entry, "has a Fate die that does not have three sides");
  }
  return sum(kept.map((face) => face - 2));
}

/** @type {(entry: Entry, operator: string, operands: bigint[]) => bigint} */
function operate(entry, operator, [left, right]) {
  if (right === undefined) throw badEntry(entry, `has a “${operator}” that lacks a number`);
  if (operator === "/" && right === 0n) throw badEntry(entry, "divides by zero");
  return OPERATORS[operator](left, right);
}

/**
 * @param {Entry} entry
 * @param {Pool} pool
 * @param {Map<number, number>} unused The faces that no pool has taken yet, by index.
 */
function keptOf(entry, { use, highest, lowest }, unused) {
  const faces = use.map((die) => {
    const face = unused.get(die);
    if (face === undefined) throw badEntry(entry, "counts a face twice, or one that it lacks");
    unused.delete(die);
    return face;
  });
  const count = highest ?? lowest ?? faces.length;
  const isBoth = highest !== undefined && lowest !== undefined;
  if (isBoth || count < 0 || count > faces.length) {
    throw badEntry(entry, "keeps dice in a way that its pool does not allow");
  }
  return faces.sort((a, b) => (highest === undefined ? a - b : b - a)).slice(0, count);
}

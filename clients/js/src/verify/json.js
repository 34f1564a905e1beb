// JSON.parse forgives what would let one signed file read two ways. This does not.
import { Malformed } from "./unsound.js";

const LONE_SURROGATE = /\p{Surrogate}/u;
const ESCAPED_SURROGATE = /\\ud[89a-f]/i;

/**
 * A number written with a fraction or an exponent comes back as ±0.5, so that 1.0 cannot pass for
 * an integer. No check reads the value of such a number.
 *
 * @param {string} text
 * @param {unknown} [value] What `parseLoosely` makes of it.
 * @returns {unknown}
 */
export function parseJson(text, value = parseLoosely(text)) {
  refuseHalfCharacters(text);
  const mayHideHalves = ESCAPED_SURROGATE.test(text);
  /** @type {Set<string>[]} */
  const keysOfOpenObjects = [];
  let marked = "";
  let copied = 0;
  let quoted = "";
  // The text is known to be JSON, so a colon can only follow a key.
  const tokens = /["{}:]|\d[-+.\deE]*/g;
  for (let found; (found = tokens.exec(text)); ) {
    const { 0: token, index } = found;
    if (token === "{") keysOfOpenObjects.push(new Set());
    else if (token === "}") keysOfOpenObjects.pop();
    else if (token === ":") addKey(keysOfOpenObjects[keysOfOpenObjects.length - 1], quoted);
    else if (token === '"') {
      tokens.lastIndex = endOfString(text, index);
      quoted = text.slice(index, tokens.lastIndex);
      if (mayHideHalves) refuseHalfCharacters(JSON.parse(quoted));
    } else if (/[.eE]/.test(token)) {
      marked += `${text.slice(copied, index)}0.5`;
      copied = tokens.lastIndex;
    }
  }
  return copied ? JSON.parse(marked + text.slice(copied)) : value;
}

/**
 * By hand, since a pattern would run out of stack on a string with millions of escapes.
 *
 * @type {(text: string, start: number) => number}
 */
function endOfString(text, start) {
  let at = start + 1;
  while (text[at] !== '"') at += text[at] === "\\" ? 2 : 1;
  return at + 1;
}

/** @type {(text: string) => unknown} */
export function parseLoosely(text) {
  try {
    return JSON.parse(text);
  } catch {
    throw new Malformed("is not JSON, or is cut short");
  }
}

/** @param {string} text */
function refuseHalfCharacters(text) {
  if (LONE_SURROGATE.test(text)) throw new Malformed("holds half a character (a lone surrogate)");
}

/** @type {(keys: Set<string>, quoted: string) => void} */
function addKey(keys, quoted) {
  const key = quoted.includes("\\") ? JSON.parse(quoted) : quoted.slice(1, -1);
  if (keys.has(key)) throw new Malformed(`has the key “${key}” given twice`);
  keys.add(key);
}

// A shape returns the value that it is given, typed, or throws a Malformed.
import { Malformed } from "./unsound.js";

/** @template T @typedef {(value: unknown) => T} Shape */

/** @type {<T>(what: string, fits: (value: any) => boolean) => Shape<T>} */
const shape = (what, fits) => (value) => {
  if (!fits(value)) throw new Malformed(`is not ${what}`);
  return /** @type {any} */ (value);
};

/** @type {Shape<unknown>} */
export const anything = (value) => value;
/** @type {Shape<string>} */
export const text = shape("text", (value) => typeof value === "string");
/** @type {Shape<boolean>} */
export const flag = shape("true or false", (value) => typeof value === "boolean");
/** @type {Shape<number>} */
export const integer = shape("an integer", Number.isSafeInteger);
/** @type {Shape<unknown[]>} */
const list = shape("a list", Array.isArray);
/** @type {Shape<Record<string, unknown>>} */
export const object = shape(
  "an object",
  (value) => typeof value === "object" && value !== null && !Array.isArray(value),
);

/** @type {(low: number, high?: number) => Shape<number>} */
export const between = (low, high = Number.MAX_SAFE_INTEGER) =>
  shape(
    `an integer from ${low} ${high === Number.MAX_SAFE_INTEGER ? "up" : `to ${high}`}`,
    (value) => Number.isSafeInteger(value) && low <= value && value <= high,
  );

/** @type {(what: string, pattern: RegExp) => Shape<string>} */
export const matching = (what, pattern) =>
  shape(what, (value) => typeof value === "string" && pattern.test(value));

/** @param {number} digits */
export const hexOf = (digits) =>
  matching(`${digits} hex digits in lower case`, new RegExp(`^[0-9a-f]{${digits}}$`));

/** @type {<const T extends string | number | boolean>(...choices: T[]) => Shape<T>} */
export const oneOf = (...choices) =>
  shape(choices.map((choice) => JSON.stringify(choice)).join(" or "), (value) =>
    choices.includes(value),
  );

/** @type {<T>(inner: Shape<T>) => Shape<T | null>} */
export const orNull = (inner) => (value) => (value === null ? null : inner(value));

/** @type {<T>(inner: Shape<T>) => Shape<T[]>} */
export const listOf = (inner) => (value) => list(value).map((item, at) => within(at, inner, item));

/**
 * An object with exactly these keys, and perhaps some of the optional ones.
 *
 * @template {Record<string, Shape<unknown>>} R
 * @template {Record<string, Shape<unknown>>} [O={}]
 * @param {R} required
 * @param {O} [optional]
 * @returns {Shape<{[K in keyof R]: ReturnType<R[K]>} & {[K in keyof O]?: ReturnType<O[K]>}>}
 */
export function record(required, optional) {
  // A Map, since a file may well have a key named "constructor" or "__proto__".
  const shapes = new Map(Object.entries({ ...required, ...optional }));
  const needed = Object.keys(required);
  return (value) => {
    const given = object(value);
    const missing = needed.find((key) => !Object.hasOwn(given, key));
    if (missing) throw new Malformed(`lacks “${missing}”`);
    for (const key of Object.keys(given)) {
      const inner = shapes.get(key);
      if (!inner) throw new Malformed(`has the unknown key “${key}”`);
      within(key, inner, given[key]);
    }
    return /** @type {any} */ (given);
  };
}

/** @type {<T>(step: string | number, inner: Shape<T>, value: unknown) => T} */
export function within(step, inner, value) {
  try {
    return inner(value);
  } catch (error) {
    if (error instanceof Malformed) error.path.unshift(step);
    throw error;
  }
}

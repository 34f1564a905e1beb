// What `send` and `preview` take. It holds only types, on top of the generated ones in schema.ts.
/** @import { Commands } from "./schema.js" */

/** The name of anything that an added pack brings. @typedef {`${string}.${string}`} Added */

/**
 * As a program may hold it: the client changes nothing that it is given.
 * @template T
 * @typedef {T extends object ? {readonly [Key in keyof T]: Given<T[Key]>} : T} Given
 */

/**
 * `{}` would take any key.
 * @template {keyof Commands} Type
 * @typedef {Type extends unknown
 *   ? keyof Commands[Type] extends never ? Record<string, never> : Given<Commands[Type]>
 *   : never} Args
 */

/**
 * A built-in command's name, an added pack's, or one that is known only at run time.
 * @template {string} Type
 * @typedef {string extends Type ? Type : Type extends keyof Commands | Added ? Type : keyof Commands} Name
 */

/**
 * True of `any`, `object` and `Record<string, …>`, but not of `{}`, which a string also fits.
 * @template Shape
 * @typedef {string extends keyof Shape ? true
 *   : [keyof Shape] extends [never] ? (string extends Shape ? false : true) : false} IsShapeless
 */

/**
 * What such a command takes. Arguments of no particular `Shape` go unchecked.
 * @template {string} Type
 * @template Shape
 * @typedef {[Type] extends [keyof Commands]
 *   ? IsShapeless<Shape> extends true ? Shape : Args<Type>
 *   : Shape} Taken
 */

export {};

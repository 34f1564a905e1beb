/** The shapes of a form's fields and of its layout. */
/** @import {Table} from "../table/table.js" */
/** @import {Json, State} from "../table/types.js" */
/** @import {Content} from "../ui/dom.js" */
/** @import {Choice} from "../ui/widgets.js" */

/**
 * @typedef {object} Field
 * @property {() => Content} view
 * @property {() => any} read
 * @property {() => boolean} [pending] whether it waits for the server to give its value
 *
 * @typedef {object} Spec
 * @property {Table} table
 * @property {Json} schema
 * @property {string} name
 * @property {string} title
 * @property {boolean} required
 * @property {any} initial
 * @property {(name: string) => any} peek reads a neighbouring field
 * @property {(spec: Spec) => Field} make builds a field inside this one
 * @property {Record<string, (spec: Spec) => Field>} [fields] those that the layout makes itself
 * @property {() => Choice[]} [choices] in place of those that the schema implies
 */

/**
 * @typedef {(name: string) => any} Peek reads another field
 * @typedef {Record<string, (table: Table, peek: Peek) => Choice[]>} Pickers
 * @typedef {object} Layout
 * @property {string | ((peek: Peek, table: Table) => string)} [verb] the words on its button
 * @property {string} [says] a sentence above its fields
 * @property {Json} [initial] what a new form starts with, in place of the API's defaults
 * @property {boolean} [wary] its preview may hold a warning, so it is not sent ahead of that
 * @property {string[]} [first] fields that lead
 * @property {string[]} [more] fields that wait under "More options"
 * @property {string[]} [required] beyond the schema's, whenever they are shown
 * @property {boolean} [untargeted] it has targets, but can be given with none
 * @property {Record<string, string>} [titles]
 * @property {Record<string, string>} [hints] a sentence under a field
 * @property {Record<string, (peek: Peek, table: Table) => boolean>} [when] fields that come and go
 * @property {Pickers} [choices]
 * @property {Pickers} [legal] choices that do not bind an override or a correction
 * @property {Record<string, (spec: Spec) => Field>} [fields] at any depth
 * @property {{subject?: string, now: (state: State, id: string) => Json | undefined}} [edits]
 * @property {(odds: Record<string, string>, state: State) => Record<string, string>} [odds] renames
 *   the outcomes
 * @property {(table: Table) => unknown} [open] a dialog of its own, in place of the form
 */
export {};

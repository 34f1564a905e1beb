/**
 * How a command's form is arranged, and the layouts of the kernel's own commands. A command needs
 * none: its schema is enough for a form that works.
 *
 * @typedef {(name: string) => any} Peek reads another field
 * @typedef {Record<string, (table: Table, peek: Peek) => Choice[]>} Pickers
 * @typedef {object} Layout
 * @property {string | ((peek: Peek) => string)} [verb] the words on its button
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
/** @import {Field, Spec} from "./fields.js" */
/** @import {Choice} from "../ui/widgets.js" */
/** @import {Table} from "../table/table.js" */
/** @import {Json, State} from "../table/types.js" */
import { openSecrets } from "../proof/secrets.js";
import { choicesOf, plainChoices } from "../table/names.js";
import { pickField, textField } from "./fields.js";
import { openLibrary } from "./library.js";

/** Until the game has sides, one can be given any name. @param {Spec} spec */
function sideField(spec) {
  const choices = () => choicesOf(spec.table.state, "side");
  return choices().length > 0 ? pickField({ ...spec, choices }) : textField(spec);
}

/** @param {Table} table */
function players({ state }) {
  return choicesOf(state, "member").filter(([id]) => state.members[id].role === "player");
}

/** @param {Table} table @returns {Choice[]} */
function packsToEnable(table) {
  return table.catalog.packs
    .filter(({ id }) => !table.plays(id))
    .map(({ id, title }) => [id, title]);
}

/** @type {Layout["when"]} */
const ROLL_OR_LINE = { roll: (peek) => !peek("seq"), seq: (peek) => !peek("roll") };

/** @type {Record<string, Layout>} */
export const LAYOUTS = {
  AddNote: {
    verb: (peek) => (peek("to") ? "Whisper" : "Tell everyone"),
    titles: { text: "Note", to: "Whisper it to" },
  },
  AssignSide: {
    fields: { side: sideField },
    choices: { member: players },
    titles: { member: "Player" },
  },
  OpenSecrets: { open: (table) => openSecrets(table) },
  EnablePack: { verb: "Enable for good", choices: { pack: packsToEnable } },
  ImportLibrary: { open: openLibrary },
  OpenDispute: { when: ROLL_OR_LINE },
  RemoveBookmark: { choices: { name: ({ state }) => plainChoices(Object.keys(state.bookmarks)) } },
  RollDice: {
    verb: "Roll",
    titles: { expression: "Dice", character: "With the attributes of" },
    when: { character: (_, { state }) => Object.keys(state.actions.characters).length > 0 },
    legal: {
      character: ({ state }) => choicesOf(state, "character", Object.keys(state.actions.characters)),
    },
  },
  RuleOnDispute: {
    verb: "Give the ruling",
    when: { ...ROLL_OR_LINE, remedy: (peek) => peek("ruling") !== "upheld" },
    titles: { remedy: "Also" },
  },
  SetOptions: { verb: "Save", edits: { now: (state) => state.options } },
  Undo: { more: ["to"], titles: { to: "Back to line" } },
  UndoKeepingCorrections: { verb: "Undo", titles: { to: "Back to line" } },
};

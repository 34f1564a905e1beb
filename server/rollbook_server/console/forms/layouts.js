/**
 * How a command's form is arranged, and the layouts of the kernel's own commands. A command needs
 * none: its schema is enough for a form that works.
 */
/** @import {Field, Layout, Peek, Pickers, Spec} from "./types.js" */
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

/** The characters that this member plays. @param {Table} table */
function speakers({ state }) {
  return choicesOf(state, "character").filter(([id]) => Object.hasOwn(state.actions.characters, id));
}

/** @param {Table} table @returns {Choice[]} */
function packsToEnable(table) {
  return table.catalog.packs
    .filter(({ id }) => !table.plays(id) && !table.withdrawn("packs", id))
    .map(({ id, title }) => [id, title]);
}

/** @type {Layout["when"]} */
const ROLL_OR_LINE = { roll: (peek) => !peek("seq"), seq: (peek) => !peek("roll") };

/** @type {Record<string, Layout>} */
export const LAYOUTS = {
  AddNote: {
    verb: (peek) => (peek("to") ? "Whisper" : peek("character") ? "Say it" : "Tell everyone"),
    titles: { text: "Note", to: "Whisper it to", character: "In character, as" },
    choices: { character: speakers },
    when: { character: (_, table) => speakers(table).length > 0 },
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
    titles: { expression: "Dice", character: "With the numbers of" },
    when: { character: (_, { state }) => Object.keys(state.actions.characters).length > 0 },
    legal: {
      character: ({ state }) => choicesOf(state, "character", Object.keys(state.actions.characters)),
    },
  },
  RuleOnDispute: {
    verb: "Give the ruling",
    when: { ...ROLL_OR_LINE, remedy: (peek, { state }) => !state.for_two && peek("ruling") !== "upheld" },
    titles: { remedy: "Also" },
    choices: {
      ruling: () => [
        ["upheld", "The roll stands"],
        ["overturned", "The roll is overturned"],
      ],
    },
  },
  SetOptions: { verb: "Save", edits: { now: (state) => state.options } },
  ShareLog: { verb: "Share it for good" },
  Undo: { more: ["to"], titles: { to: "Back to line" } },
  UndoKeepingCorrections: { verb: "Undo", titles: { to: "Back to line" } },
};

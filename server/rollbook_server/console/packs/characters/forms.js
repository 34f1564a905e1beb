/** The forms that make and change sheets. */
/** @import {Json, Layout, Spec, Table} from "/console/pack.js" */
/** @import {Character} from "./types.js" */
import { actors, choicesOf, mapField, own, plainChoices, setField, textField } from "/console/pack.js";
import { SET_CONDITION } from "./conditions.js";
import { effectField } from "./effect-form.js";
import { plays } from "./loans.js";
import { attributesField, skillUnit } from "./attributes.js";
import { openRoster } from "./roster.js";

/** @param {Table} table @param {string | string[] | undefined} ids @returns {Character[]} */
export const sheets = (table, ids) =>
  [ids ?? []].flat().flatMap((id) => own(table.state.characters, id) ?? []);

/** @param {Table} table @param {string} id @param {"skills" | "spells" | "attacks" | "counters" | "items"} part */
export const keysOn = (table, id, part) => Object.keys(sheets(table, id)[0]?.[part] ?? {});

/** @param {Json} [keys] */
const percentages = (keys) => (/** @type {Spec} */ spec) =>
  mapField({ ...spec, schema: { ...spec.schema, valueTitle: skillUnit(spec.table) ? "Per cent" : "Value" } }, keys);

/** @type {NonNullable<Layout["when"]>[string]} */
const withMagic = (_, table) => table.plays("magic");

/** @type {NonNullable<Layout["when"]>[string]} */
const forTheGm = (_, table) => table.isGm;

/** Where an entry may be a bare number, the form still shows all of it. @param {string} number */
const inFull = (number) => (/** @type {Spec} */ spec) => {
  const { either } = spec.table.catalog.resolve(spec.schema.additionalProperties);
  const full = either.find((/** @type {Json} */ each) => each.properties);
  if (!full) return mapField({ ...spec, schema: { ...spec.schema, valueTitle: "By" } });
  const entries = Object.entries(spec.initial ?? {}).map(([name, value]) => [
    name,
    typeof value === "number" ? { [number]: value } : value,
  ]);
  const schema = { ...spec.schema, additionalProperties: full, nameAlone: number === "count" };
  const field = mapField({ ...spec, schema, initial: Object.fromEntries(entries) });
  // An item with nothing but a name is one of it.
  const filled = () => Object.entries(field.read() ?? {}).map(([name, it]) => [name, it ?? 1]);
  return { view: field.view, read: () => field.read() && Object.fromEntries(filled()) };
};

/** Free text, which suggests the names that are in use already. @param {...("counters" | "items")} parts */
const suggesting = (...parts) => (/** @type {Spec} */ spec) => {
  const { characters, items } = spec.table.state;
  const all = sheets(spec.table, Object.keys(characters));
  const names = new Set(parts.flatMap((part) => all.flatMap((each) => Object.keys(each[part] ?? {}))));
  if (parts.includes("items")) for (const { name } of Object.values(items)) names.add(name);
  return textField({ ...spec, schema: { ...spec.schema, enum: [...names] } });
};

/** @param {"counters" | "items"} part @returns {NonNullable<Layout["choices"]>[string]} */
const held = (part) => (table, peek) =>
  plainChoices(
    sheets(table, peek("targets") ?? peek("target")).flatMap((each) => Object.keys(each[part] ?? {})),
  );

/** A player keeps only their own. @param {Table} table */
const kept = ({ state, isGm, you }) =>
  choicesOf(state, "character").filter(([id]) => isGm || plays(you.id, state.characters[id]));
const KEPT = { legal: { target: kept, targets: kept } };

export const SECRECY = {
  hidden: "Players do not know that it is there.",
  veiled: "Players see its name and conditions, but none of its numbers.",
};

/** @type {Layout["fields"]} */
const SAVED_ATTACK = {
  spends: (spec) => suggesting("items", "counters")({ ...spec, title: "Spends one of (an item or a counter)" }),
  effect: (spec) => effectField({ ...spec, title: "Effect on a hit" }),
};

/** A sheet has room for some things that only magic uses. @type {Layout} */
const SHEET = {
  hints: SECRECY,
  fields: {
    ...SAVED_ATTACK,
    attributes: attributesField,
    skills: percentages(),
    spells: percentages({ "x-kind": "spell" }),
    applies_to: setField,
    counters: inFull("value"),
    items: inFull("count"),
  },
  when: {
    spells: withMagic,
    psychic: withMagic,
    power_points: withMagic,
    max_power_points: withMagic,
    owner: forTheGm,
    copies: forTheGm,
    hidden: forTheGm,
    gm_notes: forTheGm,
  },
};

const KEEPS = ["counters", "items", "notes", "gm_notes", "actions", "default_defence"];

/** @type {Record<string, Layout>} */
export const FORMS = {
  ClearCondition: {
    ...KEPT,
    choices: {
      condition: (table, peek) =>
        plainChoices(sheets(table, peek("targets")).flatMap((each) => each.conditions)),
    },
  },
  CreateCharacter: {
    ...SHEET,
    first: ["name", "owner", "hp", "sdc", "power_points", "copies"],
    more: ["psychic", "hidden", "veiled", "object", "attacks", "modifiers", ...KEEPS],
    titles: {
      owner: "Played by",
      attributes: "Attributes (the usual score if left empty)",
      roll_attributes: "Roll the empty attributes",
    },
  },
  EditCharacter: {
    ...SHEET,
    verb: "Save",
    titles: { by: "Change by a number or by dice" },
    first: ["character", "name", "psychic", "hp", "max_hp", "sdc", "max_sdc", "max_power_points"],
    // The sheet has its own buttons for these.
    when: { ...SHEET.when, notes: () => false, gm_notes: () => false, default_defence: () => false },
    edits: { subject: "character", now: (state, id) => own(state.characters, id) },
  },
  ForgetAttack: {
    legal: { character: actors("ForgetAttack") },
    choices: { name: (table, peek) => plainChoices(keysOn(table, peek("character"), "attacks")) },
  },
  HideCharacter: { says: SECRECY.hidden },
  GiveItem: { ...KEPT, fields: { item: suggesting("items") } },
  ImportRoster: { open: (table) => openRoster(table) },
  PassTime: { first: ["days", "hours", "minutes", "seconds"] },
  PassItem: {
    ...KEPT,
    titles: { target: "From" },
    choices: { item: held("items") },
  },
  RemoveCounter: { ...KEPT, choices: { counter: held("counters") } },
  RemoveModifier: {
    choices: {
      source: (table, peek) =>
        plainChoices(
          sheets(table, peek("targets"))
            .flatMap((each) => each.modifiers ?? [])
            .map((each) => each.source),
        ),
    },
  },
  RevealCharacter: { titles: { sheet: "Show the sheet too" } },
  SaveAttack: { fields: SAVED_ATTACK, legal: { character: actors("SaveAttack") } },
  SetCondition: { ...KEPT, ...SET_CONDITION },
  SetCounter: {
    ...KEPT,
    first: ["targets", "counter", "by", "to"],
    titles: { by: "Change by", to: "Or set to" },
    fields: { counter: suggesting("counters") },
  },
  SetModifier: { fields: { applies_to: setField } },
  SetNotes: { ...KEPT, verb: "Save", titles: { secret: "For the GM alone" }, when: { secret: forTheGm } },
  TakeItem: { ...KEPT, choices: { item: held("items") } },
  VeilCharacter: { says: SECRECY.veiled },
};

/** The form of a new level: gains in what a sheet has, and what it learns anew. */
/** @import {Field, Opening, Spec} from "/console/pack.js" */
/** @import {Scene} from "./types.js" */
import { flaw, innerField, nameOf } from "/console/pack.js";
import { boxesField, skillUnit } from "./attributes.js";
import { FORMS } from "./forms.js";

const SHOWN = ["by", "skills", "spells", "reason"];

/**
 * A box for each of these, in place of rows in which to type their names.
 * @param {[key: string, name: string][]} known
 * @returns {(spec: Spec) => Field}
 */
const gainsIn = (known) => (spec) => {
  const schema = { ...spec.schema.additionalProperties, default: `5${skillUnit(spec.table)} or 1d6` };
  const boxes = known.map(([key, name]) => ({
    key,
    field: innerField(spec, schema, name, undefined, false),
  }));
  return boxesField(spec.title, boxes, ".fields");
};

/** Such a row would replace a percentage, where a gain was meant.
 * @param {"skills" | "spells"} part @param {[key: string, name: string][]} known */
const newOnly = (part, known) => (/** @type {Spec} */ spec) => {
  const rows = /** @type {Field} */ (FORMS.EditCharacter.fields?.[part](spec));
  const plain = (/** @type {string} */ name) => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const had = () =>
    known.find(([key]) => Object.keys(rows.read() ?? {}).map(plain).includes(plain(key)))?.[1];
  return {
    read: rows.read,
    view: () => [rows.view(), flaw(had() && `${had()} is on the sheet. Raise it in its box above.`)],
  };
};

/** @param {Scene} scene @param {string} id @returns {Opening} */
export function levelUp({ table, state }, id) {
  const sheet = state.characters[id];
  const others = Object.keys(table.catalog.command("EditCharacter").args.properties).filter(
    (name) => !SHOWN.includes(name),
  );
  /** @type {[string, string][]} */
  const skills = Object.keys(sheet.skills ?? {}).map((name) => [name, name]);
  /** @type {[string, string][]} */
  const spells = Object.keys(sheet.spells ?? {}).map((key) => [key, nameOf(state, "spell", key)]);
  const gains = { skills: gainsIn(skills), spells: gainsIn(spells) };
  return {
    title: `Level up ${sheet.name}`,
    fixed: { ...Object.fromEntries(others.map((name) => [name])), character: id },
    layout: {
      edits: undefined,
      first: SHOWN,
      titles: { ...FORMS.EditCharacter.titles, skills: "New skills", spells: "New spells" },
      fields: {
        by: (spec) => spec.make({ ...spec, fields: { ...FORMS.EditCharacter.fields, ...gains } }),
        skills: newOnly("skills", skills),
        spells: newOnly("spells", spells),
      },
    },
  };
}

/** The attributes of the table's game, and a row of boxes for them. */
/** @import {Content, Field, Spec, Table} from "/console/pack.js" */
/** @import {Character, SheetRules, State} from "./types.js" */
import { h, innerField, own, signed } from "/console/pack.js";

/** A box has room for six letters. */
const ROOM = 6;

/** @type {SheetRules} */
const OUR_SHEET = {
  attributes: Object.entries({
    iq: "I.Q.",
    me: "M.E.",
    ma: "M.A.",
    ps: "P.S.",
    pp: "P.P.",
    pe: "P.E.",
    pb: "P.B.",
    spd: "Spd.",
    per: "Perception",
    luck: "Luck",
    power: "Power",
    stress: "Stress",
  }).map(([key, label]) => ({ key, label, least: 0, short: key === "per" ? "Per." : label })),
  hit_points: "P.E. + 1d6",
};

/** @param {Table["state"]} state @returns {SheetRules} */
export const sheetRules = (state) => state.sheet_rules ?? OUR_SHEET;

/** In the order of a sheet. @param {Table} table */
export const attributesAt = (table) => sheetRules(table.state).attributes;

/** A skill is a percentage only where our checks roll it. @param {Table} table */
export const skillUnit = (table) => (table.withdrawn("features", "checks") ? "" : "%");

/**
 * @param {State} state
 * @param {Character} sheet
 * @param {(key: string, words: Content) => Content} box
 */
export function scoresView(state, sheet, box) {
  const { attributes } = sheetRules(state);
  const long = attributes.some(({ label, short = label }) => short.length > ROOM);
  return h(".scores", { class: (long || sheet.attribute_bonuses) && "roomy" },
    attributes.map(({ key, label, short = label }) => {
      const bonus = own(sheet.attribute_bonuses, key);
      return box(key, [
        h("small", null, short),
        " ",
        h("b", null, own(sheet.attributes, key), bonus !== undefined && ` (${signed(bonus)})`),
      ]);
    }),
  );
}

/**
 * A box for each score, or inside `by` for each gain.
 * @param {Spec} spec
 * @returns {Field}
 */
export function attributesField(spec) {
  const values = spec.table.catalog.resolve(spec.schema.additionalProperties);
  const all = attributesAt(spec.table);
  // A template or a past command may have an earlier game's, which must not vanish unseen.
  /** @type {SheetRules["attributes"]} */
  const earlier = Object.keys(spec.initial ?? {})
    .filter((key) => !all.some((each) => each.key === key))
    .map((key) => ({ key, label: `${key} (not in this game)`, least: values.minimum }));
  const boxes = [...all, ...earlier].map(({ key, label, least, most }) => {
    const schema = values.either ? values : { ...values, minimum: least, maximum: most ?? values.maximum };
    return { key, field: innerField(spec, schema, label, own(spec.initial, key), false) };
  });
  return boxesField(spec.title, boxes, ".boxes");
}

/**
 * Reads as those that are filled in, by key.
 * @param {string} title
 * @param {{key: string, field: Field}[]} boxes
 * @param {string} holder
 * @returns {Field}
 */
export function boxesField(title, boxes, holder) {
  const filled = () =>
    boxes.map(({ key, field }) => [key, field.read()]).filter(([, value]) => value !== undefined);
  return {
    read: () => (filled().length > 0 ? Object.fromEntries(filled()) : undefined),
    view: () =>
      boxes.length > 0 &&
      h("fieldset", null,
        h("legend", null, title),
        h(holder, null, boxes.map(({ field }) => field.view())),
      ),
  };
}

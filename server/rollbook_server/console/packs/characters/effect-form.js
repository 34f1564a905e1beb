/** The one form for an effect. Each of its parts shows its fields only once it is ticked. */
/** @import {Field, Json, Spec} from "/console/pack.js" */
import { checkbox, flaw, h, hint, innerField, labelled, select, setField } from "/console/pack.js";
import { effectInWords, saveOf } from "./effect-words.js";

/** The fields of each part. It starts ticked if the first has a value, and needs that one. */
const PARTS = {
  Damage: ["damage", "direct", "drains"],
  Healing: ["heal"],
  "Power points": ["power_points"],
  Cures: ["cures"],
  Condition: ["condition", "time", "unit", "sdc", "damage_each_round", "heal_each_round", "helpless", "modifiers"],
  Save: ["check", "target", "modifier", "halves"],
};
/** @type {Record<string, string>} */
const TITLES = {
  damage: "Damage done",
  direct: "Straight to hit points",
  drains: "Its user is healed by as much",
  heal: "Hit points healed",
  power_points: "Power points restored",
  cures: "Cured conditions",
  condition: "Name of the condition",
  sdc: "Extra S.D.C.",
  damage_each_round: "Damage each round (rolled once)",
  heal_each_round: "Healing each round (rolled once)",
  helpless: "Helpless: neither acts nor defends",
  modifiers: "Modifiers while it lasts",
  check: "Saves against",
  target: "Number to reach",
  modifier: "Added to the save",
  halves: "A save leaves half the damage",
};

/** @param {string} first @returns {Field} */
function unitField(first) {
  let unit = first;
  /** @type {[string, string][]} */
  const units = [["minutes", "minutes"], ["seconds", "seconds"]];
  return { read: () => unit, view: () => labelled("Counted in", select(units, unit, (it) => (unit = it)), "narrow") };
}

/**
 * The effect and its save as one flat set of fields, with one for either kind of duration.
 * @param {Spec} spec
 * @param {Json} start
 * @returns {Record<string, Field>}
 */
function fieldsOf(spec, start) {
  const { properties } = spec.schema;
  const schemas = { ...properties, ...spec.table.catalog.resolve(properties.save ?? {}).properties };
  const inside = { ...spec, fields: { applies_to: setField } };
  // The table's game may do without some.
  const plain = Object.entries(TITLES).filter(([name]) => name in schemas).map(([name, title]) => [
    name,
    innerField(inside, schemas[name], title, start[name] ?? undefined, false),
  ]);
  return {
    ...Object.fromEntries(plain),
    time: innerField(inside, schemas.minutes, "Lasts (if empty, until cleared)", start.minutes ?? start.seconds, false),
    unit: unitField(start.seconds ? "seconds" : "minutes"),
  };
}

/** @param {Json} values */
const filled = (values) => Object.fromEntries(Object.entries(values).filter(([, it]) => it !== undefined));

/** @param {Spec} spec @returns {Field} */
export function effectField(spec) {
  const start = { ...spec.initial, ...saveOf(spec.initial ?? {}) };
  const fields = fieldsOf(spec, start);
  const parts = Object.entries(PARTS)
    .filter(([, [first]]) => first in fields)
    .map(([title, names]) => ({
      title,
      names: names.filter((name) => name in fields),
      on: [start[names[0]] ?? []].flat().length > 0,
    }));
  const [damage] = parts;
  /** Those of a part that bear on the effect as it stands. @param {(typeof parts)[0]} part */
  const shown = ({ title, names, on }) => {
    if (!on) return [];
    const ongoing = title === "Condition" && !damage.on && fields.damage_each_round.read() !== undefined;
    return [...names.filter((name) => name !== "halves" || damage.on), ...(ongoing && fields.direct ? ["direct"] : [])];
  };

  function read() {
    const values = Object.fromEntries(parts.flatMap(shown).map((name) => [name, fields[name].read()]));
    const { time, unit, check, target, modifier, halves, ...rest } = values;
    const short = start.psi_save && check === "psi" && target === undefined && !halves;
    const save = short
      ? { psi_save: true, save_modifier: modifier }
      : { save: check && filled({ check, target, modifier, halves }) };
    const effect = filled({ ...rest, [unit]: time, ...save });
    return Object.keys(effect).length > 0 ? effect : undefined;
  }

  /** @param {(typeof parts)[0]} part */
  function partView(part) {
    const [needed] = part.names;
    return h(".fields", { key: part.title },
      shown(part).map((name) => h(".slot", { key: name }, fields[name].view())),
      flaw(fields[needed].read() === undefined && `Fill in “${TITLES[needed]}”, or untick ${part.title}.`),
    );
  }

  return {
    read,
    view: () =>
      h("fieldset.effect", null,
        h("legend", null, spec.title),
        h(".chips", null,
          parts.map((part) => checkbox(part.title, part.on, (on) => (part.on = on), "chip")),
        ),
        parts.filter(({ on }) => on).map(partView),
        hint(effectInWords(read())),
      ),
  };
}

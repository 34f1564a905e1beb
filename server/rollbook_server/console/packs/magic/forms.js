/** The forms of spells. */
/** @import {Layout, Peek, Spec, Table} from "/console/pack.js" */
import { actors, choicesOf, own, sliderField } from "/console/pack.js";
import { effectField } from "../characters/effect-form.js";
import { isHostile } from "../characters/effect-words.js";
import { keysOn, sheets } from "../characters/forms.js";
import { plays } from "../characters/loans.js";
import { targetsField } from "./targets.js";

/** @param {Spec} spec */
function extraPoints(spec) {
  return sliderField(spec, () => {
    const points = sheets(spec.table, spec.peek("caster"))[0]?.power_points ?? 0;
    return Math.max(0, points - (own(spec.table.state.spells, spec.peek("spell"))?.cost ?? 0));
  });
}

/**
 * Whether this member may say that the chosen targets do not resist.
 * @param {Peek} peek @param {Table} table
 */
function mayBeWilling(peek, { isGm, state, you }) {
  const { aim, effect } = own(state.spells, peek("spell")) ?? {};
  if (aim === "self" || aim === "ally") return false;
  const hostile = isHostile(effect ?? {});
  const targets = [peek("target") ?? [], peek("targets") ?? []].flat().map((id) => own(state.characters, id));
  return isGm || targets.every((it) => plays(you.id, it) || (!hostile && own(state.members, it?.owner)?.role === "player"));
}

/** @type {Layout} */
const SPELL = {
  first: ["name", "cost", "kind", "aim", "max_targets", "description", "hidden"],
  titles: { hidden: "Hidden until it is cast in sight", aim: "Cast on", max_targets: "Most targets" },
  choices: {
    aim: () => [["self", "The caster"], ["ally", "An ally"], ["one", "One target"], ["many", "Many"]],
  },
  when: { max_targets: (peek) => !["self", "one"].includes(peek("aim")) },
  fields: { effect: effectField },
};

/** @type {Record<string, Layout>} */
export const FORMS = {
  AdjustPowerPoints: { titles: { by: "Add (or take, with −)", to: "Or set them to" } },
  CastSpell: {
    verb: "Cast",
    untargeted: true,
    wary: true,
    more: ["willing", "modifiers"],
    when: {
      willing: mayBeWilling,
      targets: (peek, { state }) => own(state.spells, peek("spell"))?.aim !== "self",
    },
    fields: { extra_points: extraPoints, targets: targetsField },
    legal: {
      caster: actors("CastSpell"),
      spell: (table, peek) =>
        choicesOf(table.state, "spell", keysOn(table, peek("caster"), "spells")),
    },
  },
  DefineSpell: SPELL,
  EditSpell: {
    ...SPELL,
    verb: "Save",
    edits: { subject: "spell", now: (state, id) => own(state.spells, id) },
  },
  RemoveSpell: { verb: "Remove it, from every sheet too" },
};

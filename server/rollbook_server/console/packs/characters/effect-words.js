/** What a spell, an item or a hit does, in plain words. */
/** @import {Json} from "/console/pack.js" */
import { counted, label, signed } from "/console/pack.js";

const LIST = new Intl.ListFormat("en-GB");

/** Its save, in whichever form that was given. @param {Json} effect @returns {Json | undefined} */
export function saveOf({ save, psi_save: psi, save_modifier: modifier }) {
  return psi ? { check: "psi", modifier } : (save ?? undefined);
}

/** As the server judges it. @param {Json} effect */
export function isHostile(effect) {
  /** @param {{value: number, applies_to: string[]}} modifier */
  const hinders = ({ value, applies_to: uses }) =>
    uses.some((use) => (use === "incoming_strike" ? value > 0 : value < 0));
  return Boolean(
    (effect.damage ?? effect.damage_each_round) != null ||
      saveOf(effect) ||
      effect.helpless ||
      effect.modifiers?.some(hinders) ||
      effect.condition?.toLowerCase() === "afraid",
  );
}

/** @param {Json} effect */
function lasting({ minutes, seconds }) {
  const [time, unit] = minutes ? [minutes, "minute"] : [seconds, "second"];
  if (!time) return "until it is cleared";
  return `for ${typeof time === "number" ? counted(time, unit) : `${time} ${unit}s`}`;
}

/** @param {Json} effect */
function conditionInWords(effect) {
  const { modifiers = [], sdc, damage_each_round: damage, heal_each_round: healing } = effect;
  /** @param {{value?: number, applies_to?: string[]}} modifier one in a form may be unfinished */
  const modifier = ({ value = 0, applies_to: uses = [] }) =>
    `${signed(value)} to ${LIST.format(uses.map((use) => label(use).toLowerCase()))}`;
  const meanwhile = [
    effect.helpless && "helpless",
    ...modifiers.map(modifier),
    sdc && `${sdc} extra ${label("sdc")}`,
    damage && `${damage} ${effect.direct ? "direct " : ""}damage each round`,
    healing && `heals ${healing} each round`,
  ].filter(Boolean);
  if ([damage, healing].some((amount) => /d[\d%]/i.test(amount ?? ""))) meanwhile.push("one roll serves for every round");
  const colon = meanwhile.length > 0 ? ": " : "";
  return `Leaves its target ${effect.condition} ${lasting(effect)}${colon}${meanwhile.join("; ")}.`;
}

/** @param {Json} save */
function saveInWords({ check, target, modifier, halves }) {
  const how = `${target == null ? "" : ` against ${target}`}${modifier ? ` at ${signed(modifier)}` : ""}`;
  return `A ${check} save${how} ${halves ? "leaves only half the damage" : "escapes it"}.`;
}

/** @param {Json | null | undefined} effect */
export function effectInWords(effect) {
  const { damage, direct, drains, heal, power_points: power, cures = [], condition } = effect ?? {};
  const save = saveOf(effect ?? {});
  const sentences = [
    damage != null && `Does ${damage} ${direct ? "direct " : ""}damage.`,
    drains && "Heals its user by as much.",
    heal != null && `Heals ${heal}.`,
    power != null && `Restores power points by ${power}.`,
    cures.length > 0 && `Cures ${LIST.format(cures)}.`,
    effect && condition && conditionInWords(effect),
    save?.check && saveInWords(save),
  ];
  return sentences.filter(Boolean).join(" ") || "Its effect is left to the table.";
}

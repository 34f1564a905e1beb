/** A character's conditions, with how long each lasts and all that it carries. */
/** @import {Layout} from "/console/pack.js" */
/** @import {Character, Scene} from "./types.js" */
import { badge, button, h, label, openHistory, own, setField, signed } from "/console/pack.js";
import { gameTime } from "./clock.js";

/** @param {number | null | undefined} time */
export const until = (time) => (time ? ` until ${gameTime(time)}` : "");

/** In its last round, a condition waits for a turn. @param {Scene["state"]} state @param {Character} sheet @param {string} name */
function lasting(state, sheet, name) {
  const [time, turn] = [own(sheet.condition_ends, name), own(sheet.condition_turns, name)];
  if (!time || !turn || time > state.clock) return until(time);
  const whose = turn.character && own(state.characters, turn.character)?.name;
  return whose ? ` until ${whose}’s turn` : " until the round ends";
}

/** @param {Character} sheet @param {string} name */
function carried(sheet, name) {
  const { sdc, damage, direct, healing } = own(sheet.condition_effects, name) ?? {};
  const told = [
    sheet.helpless?.includes(name) && "helpless",
    ...(own(sheet.condition_modifiers, name) ?? []).map(
      ({ value, applies_to: uses }) => `${signed(value)} ${uses.map(label).join(", ").toLowerCase()}`,
    ),
    sdc && `${sdc} extra ${label("sdc")}`,
    damage && `${damage} ${direct ? "direct " : ""}damage a round`,
    healing && `heals ${healing} a round`,
  ].filter(Boolean);
  return told.length > 0 ? ` (${told.join("; ")})` : "";
}

/** @param {Scene["state"]} state @param {Character} sheet */
export function conditionBadges(state, sheet) {
  return sheet.conditions.map((name) => {
    const dire = sheet.helpless?.includes(name) || own(sheet.condition_effects, name)?.damage;
    return badge(`${name}${lasting(state, sheet, name)}${carried(sheet, name)}`, dire ? "bad" : "warn");
  });
}

/** It has no maximum, so it is a number among the bars. @param {Scene} scene @param {string} id */
export function extraSdcView(scene, id) {
  const effects = Object.values(scene.state.characters[id].condition_effects ?? {});
  const extra = effects.reduce((sum, { sdc }) => sum + sdc, 0);
  const name = `Extra ${label("sdc")}`;
  return (
    extra > 0 &&
    button(
      [h("span", null, name), h("span.amount", null, h("b", null, `+${extra}`))],
      () => openHistory(scene, id, "condition_effects", name),
      "bar extra",
      { title: "Why is it this number?" },
    )
  );
}

/** @type {Layout} */
export const SET_CONDITION = {
  first: ["targets", "condition", "minutes", "seconds", "helpless", "modifiers"],
  more: ["sdc", "damage_each_round", "direct", "heal_each_round"],
  titles: { sdc: "Extra S.D.C.", heal_each_round: "Healing each round" },
  hints: {
    helpless: "The helpless neither act nor defend, and their turn is passed over.",
    damage_each_round: "Dice are rolled once, now, and every round does that amount.",
    heal_each_round: "Dice are rolled once, now, and every round heals that amount.",
  },
  when: { direct: (peek) => peek("damage_each_round") !== undefined },
  fields: { applies_to: setField },
};

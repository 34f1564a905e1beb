/** Checks and attacks, on a character's sheet. */
/** @import {Content, Json} from "/console/pack.js" */
/** @import {Trait} from "../characters/sheet.js" */
/** @import {Scene} from "./types.js" */
import { button, can, figures, icon, label, openCommand } from "/console/pack.js";

/**
 * A button for those who play this character.
 * @param {import("../characters/types.js").Scene} scene
 * @param {string} id
 * @param {string} type
 * @param {{fixed: Json, initial?: Json, title: string, words: Content, kind: string}} offered
 */
export function offer(scene, id, type, { words, kind, title, ...opening }) {
  const { table, state } = scene;
  const open = () =>
    openCommand(table, type, { ...opening, title: `${state.characters[id].name}: ${title}` });
  return can(scene, id, type) && button(words, open, kind);
}

/**
 * An attribute, an attack or a skill becomes the button that rolls it.
 * @param {Scene} scene
 * @param {string} id
 * @param {Trait} trait
 */
export function traitButton(scene, id, { part, key, words, kind }) {
  if (part === "attacks") {
    const fixed = { attacker: id, using: key };
    return offer(scene, id, "Attack", { fixed, title: key, words, kind });
  }
  const { catalog } = scene.table;
  const statistics = catalog.resolve(catalog.command("RollCheck").args.properties.statistic).enum;
  if (part === "attributes" && !statistics.includes(key)) return null;
  const [check, title] =
    part === "skills" ? ["skill", key] : ["statistic", `${label(key)} check`];
  const fixed = { character: id, check, [check]: key };
  return offer(scene, id, "RollCheck", { fixed, title, words, kind });
}

/** @param {Scene} scene @param {string} id */
export function sheetButtons(scene, id) {
  return [
    offer(scene, id, "Attack", {
      fixed: { attacker: id },
      initial: { damage: "1d6" },
      title: "attack",
      words: [icon("sword"), "Attack"],
      kind: "small",
    }),
    offer(scene, id, "RollCheck", {
      fixed: { character: id },
      title: "check or save",
      words: [icon("die"), "Check"],
      kind: "small",
    }),
  ];
}

/** @param {Scene} scene @param {string} id */
export function defenceButton(scene, id) {
  return offer(scene, id, "SetDefaultDefence", {
    fixed: { character: id },
    initial: { move: scene.state.characters[id].default_defence },
    title: "default defence",
    words: "Default defence",
    kind: "small",
  });
}

/** @param {Scene} scene @param {string} id */
export function fightingView({ state }, id) {
  const { actions = 1, default_defence: move, object } = state.characters[id];
  /** @type {[string, string]} */
  const defence = [label("default_defence"), move === "none" ? "Takes the hit" : label(move ?? "asks")];
  return (
    !object &&
    figures("In a fight", [
      [label("actions"), actions],
      ...(move === undefined ? [] : [defence]),
    ])
  );
}

/** Spells and psy-powers. */
/** @import {PackConsole} from "/console/pack.js" */
/** @import {Parts, Scene} from "./types.js" */
import { commandButton, figures, h, icon, label, nameOf, own } from "/console/pack.js";
import { plays } from "../characters/loans.js";
import { poolView } from "../characters/sheet.js";
import { offer } from "../d20/sheet.js";
import { spellsView } from "./book.js";
import { FORMS } from "./forms.js";

/** @param {Scene} scene @param {string} id */
function knownSpells(scene, id) {
  const { state } = scene;
  return Object.entries(state.characters[id].spells ?? {}).map(([spell, percent]) => {
    const known = own(state.spells, spell);
    const title = known || scene.table.isGm ? nameOf(state, "spell", spell) : "An unknown spell";
    const cost = known?.cost ?? "?";
    const words = [icon("spark"), title, " ", h("small", null, `${percent}% · ${cost} pts`)];
    const [fixed, kind] = [{ caster: id, spell }, "ability spell"];
    return (
      offer(scene, id, "CastSpell", { fixed, title, words, kind }) ||
      h("span", { class: kind }, words)
    );
  });
}

/** @type {PackConsole<Parts>} */
export default {
  sections: {
    "party.below": spellsView,
    "sheet.bars": (scene, id) => poolView(scene, id, "power_points"),
    "sheet.abilities": knownSpells,
    "details.buttons": (scene, id) =>
      commandButton(scene, "AdjustPowerPoints", "Power points", {
        initial: { target: id },
        kind: "small",
      }),
    details: ({ state }, id) =>
      figures("Magic", [["Psychic", label(state.characters[id].psychic ?? "none")]]),
  },
  forms: FORMS,
  kinds: { spell: { key: "spells", all: (state) => state.spells } },
  labels: { max_power_points: "Most power points", psy_power: "Psy-power" },
  // Another's spell on one's own character may be a cure or a curse.
  tone({ type, data }, { table, state }) {
    const yours = (/** @type {string} */ id) => plays(table.you.id, own(state.characters, id));
    if (type === "SpellCast" && yours(data.target) && !yours(data.caster)) return "";
  },
  rolls: ["cast"],
};

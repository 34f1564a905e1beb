/** The forms of the battle. */
/** @import {Layout} from "/console/pack.js" */
import { choicesOf, own } from "/console/pack.js";

/** @type {Record<string, Layout>} */
export const FORMS = {
  DealWarpCards: {
    verb: "Deal",
    when: { initiative: (_, table) => table.isGm, cards: (_, table) => table.isGm },
    titles: { cards: "Real cards" },
  },
  DeployUnit: {
    first: ["name", "side", "copies", "x", "y", "combat"],
    more: ["spacing_cm"],
    choices: {
      side: ({ state, isGm, you }) =>
        choicesOf(state, "side").filter(([id]) => isGm || id === you.side),
    },
  },
  EditPower: {
    verb: "Save",
    edits: {
      subject: "power",
      now: (state, id) => ({
        ...own(state.powers, id),
        range_cm: (own(state.powers, id)?.range_mm ?? 0) / 10,
      }),
    },
  },
  EditUnit: {
    verb: "Save",
    edits: { subject: "unit", now: (state, id) => own(state.battle?.units, id) },
  },
  RemovePower: { verb: "Remove it, from every unit too" },
  SetUpBattle: { more: ["warp_dice", "deck", "daemonic_table", "store_cap"] },
};

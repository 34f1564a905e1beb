/** The forms of the battle. */
/** @import {Choice, Layout, Peek, Table} from "/console/pack.js" */
/** @import {State} from "./types.js" */
import { choicesOf, own, sideName } from "/console/pack.js";
import { mayChange } from "./saved-armies.js";
import { unitChoices } from "./targets.js";

/** The units that still stand, measured from the one in another field. @param {string} field */
const measuredFrom = (field) => (/** @type {Table} */ table, /** @type {Peek} */ peek) => {
  const state = /** @type {State} */ (table.state);
  const units = state.battle?.units ?? {};
  return unitChoices(state, Object.keys(units).filter((id) => units[id].alive), peek(field));
};

/** Between battles, they are the last one's. @param {Table} table @returns {Choice[]} */
function ownSides({ state, isGm, you }) {
  const { battle, battle_result: result } = /** @type {State} */ (state);
  const sides = battle?.side_order ?? Object.keys(result?.standing ?? {});
  return sides.filter((id) => isGm || id === you.side).map((id) => [id, sideName(id)]);
}

/** @type {Record<string, Layout>} */
export const FORMS = {
  CastPower: { wary: true, choices: { target: measuredFrom("psyker") } },
  CloseCombat: { choices: { defender: measuredFrom("attacker") } },
  DealWarpCards: {
    verb: "Deal",
    wary: true,
    when: { initiative: (_, table) => table.isGm, cards: (_, table) => table.isGm },
    titles: { cards: "Real cards" },
  },
  DeployArmy: {
    verb: "Deploy",
    wary: true,
    says: "It stands where it was saved, or clear of any units that are in its way.",
    more: ["x", "y"],
    titles: { x: "Its left edge (cm)", y: "Its top edge (cm)" },
    choices: { side: ownSides },
  },
  DeployUnit: {
    first: ["name", "side", "copies", "spacing_cm", "x", "y", "combat"],
    choices: { side: ownSides },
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
  EndBattle: { verb: "End it", wary: true },
  PsychicDuel: { choices: { opponent: measuredFrom("psyker") } },
  Rematch: { verb: "Set it up", says: "The same sides meet again, with their armies as they began." },
  RemoveArmy: {
    verb: "Remove it from the library",
    choices: {
      army: (table) =>
        choicesOf(table.state, "army").filter(([id]) => mayChange(table, /** @type {State} */ (table.state).armies[id])),
    },
  },
  RemovePower: { verb: "Remove it, from every unit too" },
  SaveArmy: {
    verb: "Save",
    says: "Each unit is saved as it took the field, so losses are made good. Everyone can see a saved army.",
    choices: { side: ownSides },
  },
  SetUpBattle: {
    more: ["warp_dice", "deck", "daemonic_table", "store_cap", "wait_for_deployment"],
    titles: {
      store_cap: "Most cards in a weapon",
      wait_for_deployment: "Wait for both sides to finish deploying",
    },
  },
};

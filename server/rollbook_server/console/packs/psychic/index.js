/** The psychic phase of a wargame. */
/** @import {PackConsole} from "/console/pack.js" */
/** @import {Parts, State} from "./types.js" */
import { h, label, sideName } from "/console/pack.js";
import { FORMS } from "./forms.js";
import { battleMoves } from "./moves.js";
import { BattlePage } from "./page.js";
import { toneFor } from "./stakes.js";

/** @param {State} state */
function sides({ battle }) {
  return Object.fromEntries((battle?.side_order ?? []).map((id) => [id, { name: sideName(id) }]));
}

/** @param {State} state @param {string} id @param {boolean} twin */
function whose({ battle }, id, twin) {
  const { side = "", x, y } = battle?.units[id] ?? {};
  return twin ? `${sideName(side)}, at ${x}, ${y}` : sideName(side);
}

/** @param {any} value @param {string} path */
function told(value, path) {
  if (path === "/battle") return "in the game";
  const cards = Array.isArray(value) && /^\/battle\/.*\/(hand|kept|stored)$/.test(path);
  return cards ? value.map(label).join(", ") : undefined;
}

/** For a shared screen. @param {{state: State}} scene */
function compactTurn({ state: { battle } }) {
  const waiting = battle?.waiting_for.map(sideName).join(" and ");
  return battle && waiting && h("p", null, h("b", null, `${waiting} to move`), ` · turn ${battle.turn}`);
}

/** @type {PackConsole<Parts>} */
export default {
  tabs: [
    {
      name: "Battle",
      icon: "swords",
      page: () => new BattlePage(),
      empty: (state) => !state.battle,
    },
  ],
  sections: { "compact.turn": compactTurn },
  beckons: {
    Battle: (scene) =>
      !scene.table.isGm && battleMoves(scene).some(({ type }) => type === "Pass" || type === "Bid"),
  },
  news: {
    mine: ({ table: { you }, state }) =>
      Object.entries(state.battle?.units ?? {}).flatMap(([id, { side }]) =>
        side === you.side ? [id, side] : [],
      ),
    everyone: [
      "SidePassed",
      "PowerThwarted",
      "PowerSettled",
      "DispelSettled",
      "DuelSettled",
      "DestructionSettled",
      "UnitRemoved",
      "EnergyDrained",
      "WarpCardsDealt",
      "BattleEnded",
    ],
    routine: ["StepReached", "UnitsMoved"],
  },
  endsFight: ({ type }) => type === "BattleEnded",
  forms: FORMS,
  kinds: {
    power: { key: "powers", all: (state) => state.powers },
    army: { key: "armies", all: (state) => state.armies },
    unit: { key: "units", all: (state) => state.battle?.units ?? {}, about: whose },
    side: { key: "sides", all: sides },
  },
  labels: {
    range_cm: "Range (cm)",
    range_mm: "Range (mm)",
    spacing_cm: "Spacing (cm)",
    x: "Across (cm)",
    y: "Down (cm)",
  },
  tone: toneFor,
  changes: { hidden: (path) => /^\/battle(_result|\/passes)/.test(path), unspoken: ["battle"], told },
};

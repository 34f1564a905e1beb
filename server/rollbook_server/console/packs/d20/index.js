/** Checks and combat. */
/** @import {PackConsole} from "/console/pack.js" */
/** @import {Parts} from "./types.js" */
import { badge, nameOf, own } from "/console/pack.js";
import { plays } from "../characters/loans.js";
import { askButton, callsView } from "./calls.js";
import { compactTurn, hitsView, startButton, turnOrderView } from "./fight.js";
import { FORMS } from "./forms.js";
import { defenceButton, fightingView, sheetButtons, traitButton } from "./sheet.js";

const AWAITED = ["Defend", "AnswerCall", "SettleBlindSave"];

/** @type {PackConsole<Parts>} */
export default {
  sections: {
    "party.above": (scene) => [hitsView(scene), callsView(scene), turnOrderView(scene)],
    "party.buttons": (scene) => [startButton(scene), askButton(scene)],
    "sheet.badges": ({ state }, id) => state.encounter?.turn === id && badge("To act", "acting"),
    "sheet.trait": traitButton,
    "sheet.buttons": sheetButtons,
    "details.buttons": defenceButton,
    details: fightingView,
    "compact.turn": compactTurn,
  },
  beckons: {
    Party: ({ state }) => state.actions.moves.some(({ type }) => AWAITED.includes(type)),
  },
  news: {
    routine: ["TurnBegan", "OpenHitsSet", "BlowKept", "DamageWorkedOut", "CallClosed"],
    lapsed: ({ type, data: { call } }, { state }) =>
      type === "RollCalledFor" &&
      !state.calls.some(({ id, character }) => id === call.id && character === call.character),
  },
  changes: {
    told: (value, path, state) =>
      path === "/encounter"
        ? `round ${value.round}: ${value.order.map((/** @type {string} */ id) => nameOf(state, "character", id)).join(", ")}`
        : undefined,
  },
  endsFight: ({ type, data }) => type === "OrderSet" && data.news === "ended",
  forms: FORMS,
  labels: {
    end_turn: "End the turn",
    gm_declares: "Only the GM declares surprise, direct damage, opposition and care",
    incoming_strike: "Strikes against it",
    using: "Saved attack",
  },
  good: ["critical_hit", "hit"],
  bad: ["miss"],
  // A blow that lands is bad news to its target's player, and a dodge to its attacker's.
  tone({ type, data }, { table, state }) {
    const yours = (/** @type {string} */ id) => plays(table.you.id, own(state.characters, id));
    if (type === "Attacked" && yours(data.target) && !yours(data.attacker))
      return data.outcome === "miss" ? "good" : "bad";
    if (type === "Defended" && yours(data.attacker) && !yours(data.character))
      return data.outcome === "success" ? "bad" : "good";
  },
};

/** The forms of checks and of combat. */
/** @import {Choice, Layout, Peek, Spec, Table} from "/console/pack.js" */
/** @import {State} from "./types.js" */
import { actors, choicesOf, nameOf, plainChoices, spaced } from "/console/pack.js";
import { keysOn } from "../characters/forms.js";
import { combatantsField } from "./combatants.js";

/** @param {string} field */
const othersThan = (field) => (/** @type {Table} */ table, /** @type {Peek} */ peek) =>
  choicesOf(table.state, "character").filter(([id]) => id !== peek(field));

/** @param {...string} checks */
const forCheck =
  (...checks) =>
  (/** @type {Peek} */ peek) =>
    checks.includes(peek("check"));
const contested = forCheck("intimidate", "trust", "charm", "impress");

/** @param {Peek} _ @param {Table} table */
const mayDeclare = (_, { isGm, state }) => isGm || !state.options.gm_declares;

/** @param {Table} table @param {Peek} peek @returns {Choice[]} */
const openHits = ({ state }, peek) =>
  /** @type {State} */ (state).pending_attacks
    .filter((hit) => hit.target === peek("character"))
    .map((hit) => [hit.id, `${nameOf(state, "character", hit.attacker)}’s ${hit.total}`]);

/** @param {string} inAnotherGame which may roll no initiative @returns {Layout} */
const entering = (inAnotherGame) => ({
  verb: (_, { state }) => (state.sheet_rules ? inAnotherGame : "Roll initiative"),
  fields: { combatants: combatantsField },
});

/** @param {Table} table @returns {Choice[]} */
const fighting = ({ state }) =>
  (state.encounter?.order ?? []).map((/** @type {string} */ id) => [id, nameOf(state, "character", id)]);

/** @param {Table} table @param {Peek} peek @returns {Choice[]} */
const openCalls = ({ state }, peek) =>
  /** @type {State} */ (state).calls
    .filter((call) => call.character === peek("character"))
    .map((call) => [call.id, `Roll ${call.what}`]);

/** @param {Table} table @param {Peek} peek */
function skillsOfAny(table, peek) {
  const rollers = [peek("character") ?? [], peek("targets") ?? []].flat();
  return plainChoices(rollers.flatMap((id) => keysOn(table, id, "skills")));
}

/**
 * One picker stands for `character` and `targets`. One who was given apart from those stays.
 * @param {Spec} spec
 */
function firstAsked({ initial, peek }) {
  /** @type {boolean | undefined} */
  let apart;
  const read = () => {
    apart ??= Boolean(initial) && !peek("targets")?.includes(initial);
    return apart ? initial : peek("targets")?.[0];
  };
  return { read, view: () => null };
}

/** From the worst to the best. @type {Choice[]} */
const CARE = ["unskilled", "nurse", "doctor", "clinic", "hospital", "major_hospital"].map((level) => [
  level,
  spaced(level),
]);

const NEEDED = {
  skill: forCheck("skill"),
  statistic: forCheck("statistic"),
  horror_factor: forCheck("fear"),
  strength: forCheck("poison"),
  medical_level: forCheck("coma"),
  opponent: contested,
  expression: forCheck("custom"),
  comparison: forCheck("custom"),
  target: forCheck("custom", "magic"),
};

/** @type {Layout} */
const CHECK = {
  required: ["character", ...Object.keys(NEEDED)],
  when: {
    ...NEEDED,
    opponent_modifiers: (peek, table) => contested(peek) && mayDeclare(peek, table),
    label: forCheck("custom"),
  },
  titles: { expression: "Dice", comparison: "Must be", target: "This number", label: "Called" },
  choices: { opponent: othersThan("character"), skill: skillsOfAny, medical_level: () => CARE },
};

/** @type {Record<string, Layout>} */
export const FORMS = {
  AnswerCall: { verb: "Roll", choices: { call: openCalls } },
  AskForCheck: {
    ...CHECK,
    verb: "Ask",
    first: ["targets"],
    more: ["modifiers", "opponent_modifiers"],
    fields: { character: firstAsked },
    titles: { ...CHECK.titles, character: "Who rolls", targets: "Who rolls" },
    hints: { blind: "They roll, but only you see the number needed and the result." },
  },
  Attack: {
    first: ["attacker", "using", "damage", "targets"],
    more: ["ranged", "location", "location_modifier", "surprise", "direct", "modifiers"],
    when: {
      using: (peek, table) => keysOn(table, peek("attacker"), "attacks").length > 0,
      damage: (peek) => !peek("using"),
      end_turn: (peek, { state: { encounter } }) =>
        Boolean(peek("end_turn") || (encounter && encounter.turn === peek("attacker"))),
      surprise: mayDeclare,
      direct: mayDeclare,
    },
    legal: { attacker: actors("Attack") },
    choices: {
      targets: othersThan("attacker"),
      using: (table, peek) => plainChoices(keysOn(table, peek("attacker"), "attacks")),
    },
  },
  CallForInitiative: { verb: "Call for it", fields: { combatants: combatantsField } },
  CancelAttack: { choices: { attack: openHits } },
  CancelCall: { choices: { call: openCalls } },
  Defend: { choices: { attack: openHits } },
  JoinEncounter: entering("Join the fight"),
  MoveInOrder: {
    verb: "Move",
    titles: { target: "Who", before: "Goes before (last, if nobody)" },
    choices: { target: fighting, before: fighting },
  },
  RollCheck: {
    ...CHECK,
    verb: "Roll",
    more: ["modifiers", "opponent_modifiers", "targets"],
    titles: { ...CHECK.titles, targets: "These roll too" },
    legal: { character: actors("RollCheck"), targets: actors("RollCheck") },
  },
  RollInitiative: entering("Start the fight"),
  SetDefaultDefence: {
    verb: "Save",
    titles: { move: "Answers each hit with" },
    legal: { character: actors("SetDefaultDefence") },
  },
};

/** The order of turns, and the hits that await a defence. */
/** @import {Move} from "/console/pack.js" */
/** @import {Hit, Scene} from "./types.js" */
import {
  answerButton,
  briefOdds,
  commandButton,
  h,
  icon,
  iconButton,
  label,
  nameOf,
  openCommand,
  own,
  panel,
  portrait,
  signed,
} from "/console/pack.js";

/** Each button costs a preview, so a storm of hits shows the odds of its first few. */
const MOST_WITH_ODDS = 6;

/** @param {Scene} scene */
export function startButton(scene) {
  const combatants = Object.entries(scene.state.characters)
    .filter(([, sheet]) => sheet.status === "ok" && !sheet.object && !sheet.hidden)
    .map(([character]) => ({ character }));
  const opening = { initial: { combatants }, kind: "small" };
  // Another game may roll no initiative.
  const title = scene.state.sheet_rules ? "Start a fight" : undefined;
  return (
    !scene.state.encounter && [
      commandButton(scene, "RollInitiative", [icon("swords"), "Start a fight"], { ...opening, title }),
      commandButton(scene, "CallForInitiative", "Call for initiative", opening),
    ]
  );
}

/** For a shared screen. @param {Scene} scene */
export function compactTurn({ state }) {
  const { turn, round } = state.encounter ?? {};
  if (!round) return null;
  return h("p", null, h("b", null, turn ? `${nameOf(state, "character", turn)} to act` : "A fight is on"), ` · round ${round}`);
}

/** @param {Scene} scene */
export function turnOrderView(scene) {
  const { table, state } = scene;
  const fight = state.encounter;
  if (!fight) return null;
  const tools = [
    state.actions.commands.includes("NextTurn") &&
      answerButton(table, table.isGm ? "Next turn" : "End my turn", "NextTurn", {}, "primary small"),
    Object.entries({
      NextRound: "Next round",
      JoinEncounter: "Join",
      LeaveEncounter: "Leave",
      MoveInOrder: "Move",
      EndEncounter: "End the fight",
    }).map(([type, words]) => commandButton(scene, type, words, { kind: "small quiet" })),
  ];
  const stage = fight.turn === null ? ", awaiting initiative" : fight.action > 1 ? `, action ${fight.action}` : "";
  return panel(`Round ${fight.round}${stage}`, tools,
    h("ol.order", { "aria-label": "Turn order" },
      fight.order.map((id) => {
        const name = nameOf(state, "character", id);
        const left = own(fight.actions_left, id);
        const several = (own(state.characters, id)?.actions ?? 1) > 1;
        const { status, helpless, condition_effects: effects = {} } = own(state.characters, id) ?? {};
        const down = status !== "ok" || helpless;
        const toll = Object.values(effects).reduce((sum, it) => sum + it.healing - it.damage, 0);
        return h("li", { key: id, "aria-current": fight.turn === id, class: down && "down" },
          portrait(id, name),
          h("span", null, name),
          h("small", null, own(fight.initiative, id)),
          status === "ok" && helpless && h("small", null, "· helpless"),
          status !== "dead" && toll !== 0 && h("small", null, `· ${signed(toll)} a round`),
          several && h("small", null, `· ${left} left`),
        );
      }),
    ),
  );
}

/** @param {Scene} scene @param {Hit} hit @param {boolean} withOdds */
function hitView(scene, hit, withOdds) {
  const { table, state } = scene;
  const [attacker, target] = [hit.attacker, hit.target].map((id) => nameOf(state, "character", id));
  const fixed = { character: hit.target, attack: hit.id };
  const moves = state.actions.moves.filter(
    ({ type, args }) =>
      type === "Defend" && args.attack === hit.id && args.character === hit.target,
  );
  /** @param {Move} move */
  const answer = ({ type, args }) =>
    args.move === "none"
      ? answerButton(table, "Take the hit", type, args)
      : answerButton(table,
          [label(args.move), " ", withOdds && briefOdds(table, type, args)],
          type,
          args,
          "primary",
        );
  return h(".hit",
    { key: `${hit.id} ${hit.target}`, role: "group", "aria-label": `Hit on ${target}` },
    icon("shield"),
    h("p", null,
      h("b", null, attacker),
      hit.critical ? " lands a critical hit on " : " hits ",
      h("b", null, target),
      hit.location && ` (${hit.location})`,
      ` with ${hit.total}.`,
      moves.length === 0 && " A defence is awaited.",
    ),
    moves.length > 0 &&
      h(".buttons", null,
        moves.map(answer),
        iconButton("more", "Defend with modifiers or real dice", () =>
          openCommand(table, "Defend", { fixed, title: `${target}: defend`, unfolded: true }),
        ),
      ),
  );
}

/** @param {Scene} scene */
export function hitsView(scene) {
  if (scene.table.withdrawn("commands", "Defend")) return null;
  return scene.state.pending_attacks.map((hit, index) =>
    hitView(scene, hit, index < MOST_WITH_ODDS),
  );
}

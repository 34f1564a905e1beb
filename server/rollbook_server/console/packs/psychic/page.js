/** The psychic phase as a game: whose move it is, the hands, the legal moves and the map. */
/** @import {Battle, Casting, Scene, State} from "./types.js" */
import { commandButton, counted, emptyState, h, icon, nameOf, sideName, spaced } from "/console/pack.js";
import { armiesView, powersView, resultView } from "./armies.js";
import { handView } from "./cards.js";
import { asPutDown, Handling } from "./handling.js";
import { BattleMap } from "./map.js";
import { battleMoves, MovePicker } from "./moves.js";
import { savedArmiesView } from "./saved-armies.js";
import { stakeOf } from "./stakes.js";

const STEPS = Object.entries({
  idle: "Deal",
  dispel: "Dispel",
  act: "Act",
  thwart: "Thwart",
  counter: "Counter",
  bid: "Bid",
  end: "End",
});

/** @param {State} state @param {Battle} battle */
function inPlay(state, { cast, contest, constants }) {
  const unit = (/** @type {string} */ id) => nameOf(state, "unit", id);
  const told = (/** @type {Casting} */ each) =>
    `${unit(each.psyker)}’s ${nameOf(state, "power", each.power)} on ${unit(each.target)}`;
  const bids = Object.entries(contest?.bids ?? {}).map(
    ([side, bid]) => ` ${sideName(side)} bid ${bid}${contest?.power ? " in secret" : ""}.`,
  );
  return [
    cast &&
      `${told(cast)}, with ${cast.force || "no"} force${cast.thwart ? ` against ${cast.thwart}` : ""}.`,
    contest &&
      `${spaced(contest.card)}: ${unit(contest.challenger)} against ${unit(contest.opponent)}. ${stakeOf(state)}${bids.join("")}`,
    constants.length > 0 && `Constant: ${constants.map(told).join("; ")}.`,
  ].map((line) => line && h("p.in-play", null, icon("spark"), line));
}

/** @param {Scene} scene @param {Battle} battle */
function isYours(scene, { waiting_for: waiting }) {
  const { isGm, you } = scene.table;
  return !isGm && battleMoves(scene).length > 0 && waiting.includes(you.side ?? "");
}

/** @param {Scene} scene @param {Battle} battle @param {boolean} justMoved */
function statusView(scene, battle, justMoved) {
  const { state } = scene;
  const waiting = battle.waiting_for;
  const yours = isYours(scene, battle);
  const whose = yours
    ? "Your move"
    : waiting.length > 0
      ? `${waiting.map(sideName).join(" and ")} to move`
      : battle.deploying.length > 0
        ? `${battle.deploying.map(sideName).join(" and ")} still deploying`
        : "Between turns";
  return h("section.phase", { class: yours && "yours", "aria-label": "The phase" },
    h(".heading", null,
      h("div", null,
        h("small", null,
          `${battle.turn ? `Turn ${battle.turn}` : "Before the first turn"} · ${counted(battle.deck_size, "card")} in the deck`,
        ),
        h("h2", { "aria-live": "polite" }, whose),
      ),
      h("ol.steps", null,
        STEPS.map(([step, name]) =>
          h("li", { "aria-current": step === battle.step && "step" }, name),
        ),
      ),
    ),
    inPlay(state, battle),
    // The moves have gone from under the reader, who would be left looking at whatever lay below.
    justMoved &&
      h("span", {
        hidden: true,
        onmount: ({ parentElement }) => parentElement.scrollIntoView({ block: "nearest" }),
      }),
  );
}

export class BattlePage {
  #moves = new MovePicker();
  #wasYours = false;
  /** @type {Scene | undefined} */
  #scene;
  #handling = new Handling((unit) => Boolean(this.#scene && this.#moves.point(this.#scene, unit)));
  #map = new BattleMap(this.#handling);

  /** @param {Scene} scene */
  view(scene) {
    const { table, state } = scene;
    const { battle } = state;
    this.#scene = scene;
    if (!battle) {
      const words = table.keepsHouse
        ? `Name two sides${table.isGm ? "" : ", yours first"}, define their powers, and deploy their units.`
        : "The GM has not set one up.";
      return [
        resultView(scene),
        emptyState("swords", "No battle is under way", words,
          commandButton(scene, "SetUpBattle", "Set up a battle", { kind: state.actions.commands.includes("Rematch") ? undefined : "primary" }),
        ),
        savedArmiesView(scene),
        powersView(scene),
      ];
    }
    const moved = asPutDown(scene);
    const justMoved = this.#wasYours && !isYours(scene, battle);
    this.#wasYours = isYours(scene, battle);
    // A GM plays whichever side is to move.
    const played =
      table.isGm && battleMoves(scene).length > 0 ? battle.waiting_for[0] : table.you.side;
    const hands = (/** @type {boolean} */ yours) =>
      battle.side_order
        .filter((side) => yours === (side === played))
        .map((side) => handView(scene, battle, side, (move) => this.#moves.take(move)));
    return [
      statusView(scene, battle, justMoved),
      h(".field-of-battle", null,
        h(".play", null, hands(true), this.#moves.view(scene)),
        this.#map.view(moved, moved.state.battle ?? battle, this.#moves.current(scene)?.args ?? {}),
        h(".hands", null, hands(false)),
      ),
      armiesView(scene, battle, this.#handling.selected),
      savedArmiesView(scene),
      powersView(scene),
      h(".buttons.end", null,
        commandButton(scene, "EndBattle", "End the battle…", { kind: "quiet" }),
      ),
    ];
  }
}

/** The legal moves that the server lists, and the one that is being put together. */
/** @import {Json, Move} from "/console/pack.js" */
/** @import {Scene, State} from "./types.js" */
import {
  answerButton,
  briefOdds,
  button,
  form,
  h,
  hint,
  isLocked,
  label,
  labelled,
  movesOf,
  nameOf,
  oddsView,
  openCommand,
  select,
  submitButton,
} from "/console/pack.js";
import { cautionFor } from "./stakes.js";

/** Beyond this many, a move's odds wait until it is picked up. */
const MOST_WITH_ODDS = 5;
const MODEST = ["Pass", "EndTurn", "CloseCombat"];

/** @param {Move} move */
function keyOf({ type, label: words, args }) {
  return JSON.stringify([type, words, args]);
}

/** @param {Scene} scene */
export function battleMoves(scene) {
  return movesOf(scene, "psychic");
}

export class MovePicker {
  #key = "";
  /** @type {Json} */
  #picked = {};

  /** @param {Move} move */
  take(move) {
    this.#key = keyOf(move);
    this.#picked = {};
  }

  /** The move in hand, with a legal value for each choice. @param {Scene} scene */
  current(scene) {
    const { state } = scene;
    const moves = battleMoves(scene);
    const forced = moves.filter(({ type }) => type === "Thwart" || type === "Bid");
    const move =
      moves.find((each) => keyOf(each) === this.#key) ??
      (forced.length === 1 ? forced[0] : undefined);
    if (!move) return undefined;
    const chosen = Object.entries(move.choose).map(([name, values]) => [
      name,
      values.includes(this.#picked[name]) ? this.#picked[name] : this.#likeliest(state, move, name),
    ]);
    return { move, args: /** @type {Json} */ ({ ...move.args, ...Object.fromEntries(chosen) }) };
  }

  /**
   * A power starts out aimed at the nearest enemy, rather than at its own caster.
   * @param {State} state
   * @param {Move} move
   * @param {string} name
   */
  #likeliest({ battle }, { args, choose }, name) {
    const sideOf = (/** @type {string | number} */ unit) => battle?.units[unit].side;
    return (
      (name === "target" && choose.target.find((unit) => sideOf(unit) !== sideOf(args.psyker))) ||
      choose[name][0]
    );
  }

  /**
   * Fills whichever choice this unit fits.
   * @param {Scene} scene
   * @param {string} unit
   * @returns {boolean} whether there was one
   */
  point(scene, unit) {
    const choose = this.current(scene)?.move.choose ?? {};
    const name = Object.keys(choose).find(
      (each) => each !== "force" && choose[each].includes(unit),
    );
    if (name) this.#picked[name] = unit;
    return Boolean(name);
  }

  /**
   * @param {State} state
   * @param {string} name
   * @param {(string | number)[]} values
   * @param {unknown} value
   */
  #choice(state, name, values, value) {
    if (name !== "force") {
      const units = values.map(
        (id) => /** @type {[string, string]} */ ([String(id), nameOf(state, "unit", String(id))]),
      );
      return labelled(
        label(name),
        select(units, String(value), (id) => (this.#picked[name] = id)),
      );
    }
    return h("fieldset", null,
      h("legend", null, "Force cards"),
      h(".chips", null,
        values.map((each) =>
          h("label.chip", { key: each },
            h("input", {
              type: "radio",
              name,
              checked: each === value,
              onchange: () => (this.#picked[name] = each),
            }),
            h("span", null, label(String(each))),
          ),
        ),
      ),
    );
  }

  /** @param {Scene} scene @param {Move} move @param {Json} args */
  #inHand({ table, state }, move, args) {
    const { value, error } = table.preview("move in hand", move.type, args);
    const caution = cautionFor(state, move.type);
    const putDown = () => {
      this.#key = "";
      this.#picked = {};
    };
    const locked = isLocked(table, move.type, args);
    const play = () => locked || table.give(move.type, args).then(putDown);
    return form(".in-hand", play,
      h(".fields", null,
        Object.entries(move.choose).map(([name, values]) =>
          this.#choice(state, name, values, args[name]),
        ),
      ),
      h(".outlook", { "aria-live": "polite" },
        error ? hint(error) : value && oddsView(state, move.type, value),
      ),
      caution && hint(caution),
      h(".buttons.end", null,
        table.mayEnterDice &&
          button(
            "Real dice…",
            () => openCommand(table, move.type, { fixed: args, title: move.label }),
            "quiet small",
          ),
        this.#key === keyOf(move) && button("Put it back", putDown, "quiet small"),
        submitButton("Play it", { "aria-disabled": locked, class: locked && "locked" }),
      ),
    );
  }

  /** @param {Scene} scene @param {Move} move @param {boolean} held @param {boolean} withOdds */
  #offer({ table }, move, held, withOdds) {
    const modest = MODEST.includes(move.type);
    if (held || Object.keys(move.choose).length > 0) {
      const kind = modest ? "modest" : "outlined";
      return button(`${move.label}…`, () => this.take(move), kind, { "aria-pressed": held });
    }
    const chancy = withOdds && !modest && move.type !== "DealWarpCards";
    const words = [move.label, " ", chancy && briefOdds(table, move.type, move.args)];
    return answerButton(table, words, move.type, move.args, modest ? "modest" : "primary");
  }

  /** @param {Scene} scene */
  view(scene) {
    const rank = (/** @type {Move} */ move) => MODEST.indexOf(move.type);
    const moves = battleMoves(scene).sort((one, other) => rank(one) - rank(other));
    const held = this.current(scene);
    return (
      moves.length > 0 &&
      h("section.moves", { "aria-label": "Your moves" },
        // The move in hand opens under its own button, where the eye and the Tab key go next.
        moves.map((move) =>
          h(".slot", { key: keyOf(move) },
            this.#offer(scene, move, move === held?.move, moves.length <= MOST_WITH_ODDS),
            move === held?.move && this.#inHand(scene, move, held.args),
          ),
        ),
      )
    );
  }
}

/** Picking units up and putting them down, by pointer or by keyboard. */
/** @import {Box, Point} from "./ground.js" */
/** @import {Scene} from "./types.js" */
import { own } from "/console/pack.js";
import { boxBetween, holds, toMillimetre } from "./ground.js";

const STILL = { x: 0, y: 0 };
const SLACK_PIXELS = 4;
/** How far from a unit's middle a press still takes it. */
const REACH_PIXELS = 24;
const LONG_STEP = 5;
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @typedef {PointerEvent & {currentTarget: SVGSVGElement, target: Element}} MapEvent */

/** @param {MapEvent} event @returns {Point} */
function placeOf({ currentTarget, clientX, clientY }) {
  return new DOMPoint(clientX, clientY).matrixTransform(currentTarget.getScreenCTM()?.inverse());
}

/**
 * Tokens can overlap and fingers are blunt, so the nearest unit is taken, not the topmost.
 * @param {Scene} scene
 * @param {MapEvent} event
 */
function unitUnder({ state }, event) {
  const here = placeOf(event);
  const onOne = event.target.closest("[data-unit]");
  let least = onOne ? Infinity : REACH_PIXELS / (event.currentTarget.getScreenCTM()?.a ?? 1);
  let nearest;
  for (const [id, { alive, x, y }] of Object.entries(state.battle?.units ?? {})) {
    const gap = Math.hypot(x - here.x, y - here.y);
    const before = gap < least || (gap === least && id === onOne?.getAttribute("data-unit"));
    if (alive && before) [nearest, least] = [id, gap];
  }
  return nearest;
}

/**
 * The units where this member has put them down, though the server has yet to say so.
 * @param {Scene} scene
 * @returns {Scene}
 */
export function asPutDown(scene) {
  const { table, state, viewpoint } = scene;
  const moves = table.outgoing.pending.flatMap(({ letter: { type, args } }) =>
    type === "MoveUnits" ? args.moves : [],
  );
  if (viewpoint || !state.battle || moves.length === 0) return scene;
  const units = { ...state.battle.units };
  for (const { unit, x, y } of moves) if (own(units, unit)) units[unit] = { ...units[unit], x, y };
  return { ...scene, state: { ...state, battle: { ...state.battle, units } } };
}

export class Handling {
  /** @type {Set<string>} */
  selected = new Set();
  /** Whether a tap adds to the selection, for those with no Shift key. */
  several = false;
  /** How far the selected units have been carried, and not yet put down. @type {Point} */
  shift = STILL;
  /** @type {Box | undefined} */
  lasso;
  /**
   * @type {{unit?: string, from: Point, pixel: Point, adding: boolean, moved: boolean} | undefined}
   */
  #press;

  /** @param {(unit: string) => boolean} point offers a unit to the move in hand */
  constructor(point) {
    this.point = point;
  }

  get busy() {
    return Boolean(this.#press) || this.shift !== STILL;
  }

  /** @param {Scene} scene @param {string} id */
  mayMove({ table, state }, id) {
    const unit = own(state.battle?.units, id);
    return (
      Boolean(unit?.alive) &&
      state.actions.commands.includes("MoveUnits") &&
      (table.isGm || unit?.side === table.you.side)
    );
  }

  /** @param {string} id @param {boolean} adding */
  #choose(id, adding) {
    if (!adding && this.point(id)) return;
    if (!adding) this.selected = new Set([id]);
    else if (!this.selected.delete(id)) this.selected.add(id);
  }

  /** @param {string} id @param {boolean} adding */
  #grab(id, adding) {
    if (!this.selected.has(id)) this.selected = new Set(adding ? [...this.selected, id] : [id]);
  }

  /** @param {Scene} scene */
  #putDown(scene) {
    const { shift } = this;
    const moves = Object.entries(scene.state.battle?.units ?? {})
      .filter(([id]) => this.selected.has(id) && this.mayMove(scene, id))
      .map(([unit, { x, y }]) => ({
        unit,
        x: toMillimetre(x + shift.x),
        y: toMillimetre(y + shift.y),
      }));
    this.shift = STILL;
    return moves.length > 0 && (shift.x || shift.y) && scene.table.give("MoveUnits", { moves });
  }

  cancel() {
    this.#press = this.lasso = undefined;
    this.shift = STILL;
  }

  /** A carry by keyboard belongs to the unit in focus, and ends when the focus leaves it. */
  leave() {
    if (!this.#press) this.cancel();
  }

  /** Whether the finger that is down is the map's, and must not scroll. @param {Scene} scene */
  holdsTouch(scene) {
    const press = this.#press;
    return Boolean(press && (press.moved || this.several || this.mayMove(scene, press.unit ?? "")));
  }

  /** @param {Scene} scene @param {MapEvent} event */
  press(scene, event) {
    if (!event.isPrimary) return this.cancel();
    if (event.button !== 0) return;
    const unit = unitUnder(scene, event);
    const adding = this.several || event.shiftKey || event.ctrlKey || event.metaKey;
    this.shift = STILL;
    this.#press = {
      unit,
      from: placeOf(event),
      pixel: { x: event.clientX, y: event.clientY },
      adding,
      moved: false,
    };
    event.currentTarget.setPointerCapture(event.pointerId);
  }

  /** @param {Scene} scene @param {MapEvent} event @param {boolean} zoomed */
  drag(scene, event, zoomed) {
    const press = this.#press;
    if (!press) return;
    if (!press.moved) {
      const [across, down] = [event.clientX - press.pixel.x, event.clientY - press.pixel.y];
      const finger = event.pointerType === "touch";
      if (Math.hypot(across, down) <= SLACK_PIXELS * (finger ? 2 : 1)) return;
      // A unit that cannot be carried is only ground to a drag.
      if (press.unit && !this.mayMove(scene, press.unit)) press.unit = undefined;
      const scrolls = zoomed || Math.abs(down) > 2 * Math.abs(across);
      if (finger && scrolls && !press.unit && !this.several) return this.cancel();
      press.moved = true;
    }
    const here = placeOf(event);
    if (!press.unit) this.lasso = boxBetween(press.from, here);
    else if (this.mayMove(scene, press.unit)) {
      this.#grab(press.unit, press.adding);
      this.shift = {
        x: toMillimetre(here.x - press.from.x),
        y: toMillimetre(here.y - press.from.y),
      };
    }
  }

  /** @param {Scene} scene */
  release(scene) {
    const [press, lasso] = [this.#press, this.lasso];
    this.#press = this.lasso = undefined;
    if (!press) return;
    if (press.unit)
      return press.moved ? this.#putDown(scene) : this.#choose(press.unit, press.adding);
    const caught = Object.entries(scene.state.battle?.units ?? {}).filter(
      ([, unit]) => unit.alive && lasso && holds(lasso, unit),
    );
    this.selected = new Set([...(press.adding ? this.selected : []), ...caught.map(([id]) => id)]);
  }

  /** @param {Scene} scene @param {string} id @param {KeyboardEvent} event */
  key(scene, id, event) {
    const arrow = own(ARROWS, event.key);
    if (!arrow && ![" ", "Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    if (arrow && this.mayMove(scene, id)) {
      const step = event.shiftKey ? LONG_STEP : 1;
      this.#grab(id, false);
      this.shift = { x: this.shift.x + step * arrow[0], y: this.shift.y + step * arrow[1] };
    } else if (event.key === "Enter" && this.shift !== STILL) return this.#putDown(scene);
    else if (event.key === "Escape") this.cancel();
    else if (!arrow && this.shift === STILL) this.#choose(id, event.key === " ");
  }
}

/** The battlefield from above: units, ranges, the 15 cm rings, and powers in flight. */
/** @import {Json} from "/console/pack.js" */
/** @import {Handling} from "./handling.js" */
/** @import {Box, Point} from "./ground.js" */
/** @import {Battle, Scene, Unit} from "./types.js" */
import { checkbox, h, hint, iconButton, own } from "/console/pack.js";
import { groundFor, LETTER, middleOf, tokenSizes, toMillimetre } from "./ground.js";
import { tokensView } from "./tokens.js";
import { Viewport } from "./viewport.js";

const RING_CM = 15;
const GRID_LINES = 40;

/** @param {Box} ground @param {number} scale pixels to the centimetre */
function grid({ x, y, width, height }, scale) {
  const step = 10 ** Math.max(1, Math.ceil(Math.log10(width / GRID_LINES)));
  const lines = (/** @type {number} */ from, /** @type {number} */ length) =>
    Array.from(
      { length: Math.ceil(length / step) },
      (_, index) => (Math.ceil(from / step) + index) * step,
    );
  const size = LETTER.height / scale;
  const apart = step * Math.ceil((3 * size) / step);
  const numbered = (/** @type {number[]} */ all) => all.slice(1).filter((at) => at % apart === 0);
  return h("g.grid", { "aria-hidden": true, "font-size": size },
    h("path", {
      d: [
        ...lines(x, width).map((at) => `M${at} ${y}v${height}`),
        ...lines(y, height).map((at) => `M${x} ${at}h${width}`),
      ].join(""),
    }),
    numbered(lines(x, width)).map((at) => h("text", { x: at + size / 3, y: y + size * 1.2 }, at)),
    numbered(lines(y, height)).map((at) => h("text", { x: x + size / 3, y: at - size / 3 }, at)),
  );
}

/** @param {Point | undefined} from @param {Point | undefined} to @param {string} kind */
function beam(from, to, kind) {
  return from && to && h("line.beam", { class: kind, x1: from.x, y1: from.y, x2: to.x, y2: to.y });
}

export class BattleMap {
  #rings = true;
  #viewport = new Viewport();
  /** @type {Box | undefined} */
  #ground;

  /** @param {Handling} handling */
  constructor(handling) {
    this.handling = handling;
  }

  /** @param {Scene} scene @param {Map<string, Unit>} units @param {Json} aim */
  #ranges({ state }, units, aim) {
    const [only, ...others] = this.handling.selected;
    const caster = units.get(aim.power ? aim.psyker : others.length === 0 ? only : "");
    /** @type {string[]} */
    const powers = aim.power ? [aim.power] : (caster?.powers ?? []);
    return (
      caster &&
      powers
        .flatMap((id) => own(state.powers, id) ?? [])
        .map(({ range_mm: range }) =>
          h("circle.range", { cx: caster.x, cy: caster.y, r: range / 10 }),
        )
    );
  }

  /**
   * @param {Scene} scene
   * @param {Battle} battle
   * @param {Json} aim the arguments of the move in hand
   */
  view(scene, battle, aim) {
    const { handling } = this;
    const { shift, lasso } = handling;
    const standing = Object.entries(battle.units).filter(([, unit]) => unit.alive);
    const carried = (/** @type {string} */ id) =>
      handling.selected.has(id) && handling.mayMove(scene, id);
    const units = new Map(
      standing.map(([id, unit]) => [
        id,
        carried(id)
          ? { ...unit, x: toMillimetre(unit.x + shift.x), y: toMillimetre(unit.y + shift.y) }
          : unit,
      ]),
    );
    const places = standing.map(([, unit]) => unit);
    // The ground holds still under a drag, whatever the others do meanwhile.
    const ground = (this.#ground = (handling.busy && this.#ground) || groundFor(places));
    const viewport = this.#viewport;
    const scale = viewport.scale(ground);
    const picked = standing.filter(([id]) => handling.selected.has(id)).map(([, unit]) => unit);
    const target = aim.target ?? aim.opponent ?? aim.defender;
    const sizes = tokenSizes(places, scale);
    const tokens = [...units].map(([id, unit], index) => ({
      ...unit,
      ...sizes[index],
      id,
      aimedAt: id === (battle.cast?.target ?? target),
    }));
    const distance = toMillimetre(Math.hypot(shift.x, shift.y));
    return h("section.map", { "aria-label": "Map" },
      h(".felt", { vars: { shape: ground.width / ground.height } }, h(".window", null,
        h("svg",
          {
            ...viewport.props,
            viewBox: `${ground.x} ${ground.y} ${ground.width} ${ground.height}`,
            role: "group",
            onpointerdown: (event) => handling.press(scene, event),
            onpointermove: handling.busy
              ? (event) => handling.drag(scene, event, viewport.zoom > 1)
              : undefined,
            onpointerup: () => handling.release(scene),
            onpointercancel: () => handling.cancel(),
            // `touch-action` cannot hang on which way a finger goes, or on what it is near.
            ontouchmove: (event) =>
              handling.holdsTouch(scene) && event.cancelable && event.preventDefault(),
          },
          grid(viewport.shown(ground), scale),
          this.#rings &&
            [...units]
              .filter(([, unit]) => unit.powers.length > 0)
              .map(([id, unit]) =>
                h("circle.ring", {
                  key: id,
                  class: `side-${battle.side_order.indexOf(unit.side)}`,
                  cx: unit.x,
                  cy: unit.y,
                  r: RING_CM,
                }),
              ),
          this.#ranges(scene, units, battle.cast ?? aim),
          battle.constants.map((each) =>
            beam(units.get(each.psyker), units.get(each.target), "constant"),
          ),
          battle.cast && beam(units.get(battle.cast.psyker), units.get(battle.cast.target), "cast"),
          beam(units.get(aim.psyker ?? aim.attacker), units.get(target), "aim"),
          distance > 0 &&
            standing
              .filter(([id]) => carried(id))
              .map(([id, unit]) => beam(unit, units.get(id), "trail")),
          tokensView(scene, battle, handling, tokens, scale),
          lasso && h("rect.lasso", { ...lasso }),
        ),
      )),
      h("p.distance", { role: "status" }, distance > 0 && `${distance} cm`),
      h(".buttons.apart", null,
        h(".buttons", null,
          checkbox("15 cm rings", this.#rings, (on) => (this.#rings = on)),
          checkbox("Pick several", handling.several, (on) => (handling.several = on)),
        ),
        h(".buttons", null,
          iconButton("minus", "Zoom out", () => viewport.step(-1), { disabled: viewport.zoom === 1 }),
          iconButton("plus", "Zoom in", () => viewport.step(1, middleOf(picked)), {
            disabled: viewport.isClosest(ground),
          }),
        ),
      ),
      scene.state.actions.commands.includes("MoveUnits") &&
        hint(
          "Drag a unit, or draw a box round several and drag those. ",
          "By touch, start the box sideways, or tick Pick several. ",
          "By keyboard: Space picks, the arrows carry, Enter puts down.",
        ),
    );
  }
}

/** Dice, drawn in the shape of their kind. */
/** @import {Content} from "../ui/dom.js" */
import { h } from "../ui/dom.js";

/** @typedef {number | "F"} Sides */

/** The faces 1, 2 and 3 of a Fate die. */
export const FATE_FACES = ["−", "0", "+"];

const TEN = {
  body: "M20 1 38 19 35 27 20 39 5 27 2 19z",
  edges: "M20 1 31 26 20 32 9 26zM20 32v7M31 26l4 1M9 26l-4 1",
  y: 21.5,
};
const ROUND = {
  body: "M2 20a18 18 0 1 0 36 0 18 18 0 1 0-36 0",
  edges: "M6 20a14 14 0 1 0 28 0 14 14 0 1 0-28 0",
  y: 20,
};
const CUBE = { body: "M10 4h20q6 0 6 6v20q0 6-6 6H10q-6 0-6-6V10q0-6 6-6", edges: "", y: 20 };
/** @type {Record<Sides, {body: string, edges: string, y: number}>} */
const SHAPES = {
  4: { body: "M20 3 39 36H1z", edges: "", y: 25 },
  6: CUBE,
  8: { body: "M20 1 37 11v18L20 39 3 29V11z", edges: "M20 1 37 29H3z", y: 20 },
  10: TEN,
  12: {
    body: "M20 1 31 5l7 9v12l-7 9-11 4-11-4-7-9V14l7-9z",
    edges: "M20 7 33 16 28 31H12L7 16zM20 1v6M38 14l-5 2M31 35l-3-4M9 35l3-4M2 14l5 2",
    y: 20.5,
  },
  20: {
    body: "M20 1 37 10v20l-17 9-17-9V10z",
    edges: "M20 6 33 29H7zM20 1v5L3 10l4 19-4 1M20 6l17 4-4 19 4 1M7 29l13 10 13-10",
    y: 21.5,
  },
  100: TEN,
  F: CUBE,
};
/** The places of a d6's pips, counted along a grid of three by three. */
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/**
 * @param {Sides} sides
 * @param {number} [face] with none, it shows its number of sides
 * @param {string} [spurned] why it does not count
 * @param {boolean} [succeeds] where successes are counted
 */
export function die(sides, face, spurned, succeeds) {
  const shape = SHAPES[sides] ?? ROUND;
  const shown = sides === "F" && face ? FATE_FACES[face - 1] : String(face ?? sides);
  const pips = sides === 6 ? PIPS[(face ?? 6) - 1] : undefined;
  const name = face === undefined ? `d${sides}` : `d${sides} showing ${shown}`;
  const kind = spurned ? "spurned" : succeeds === undefined ? "" : succeeds ? "reaches" : "falls-short";
  const told = [name, spurned ?? (succeeds && "a success")].filter(Boolean).join(", ");
  const size = sides === "F" ? 24 : Math.min(15, 36 / shown.length);
  return h("svg.die",
    { viewBox: "0 0 40 40", class: [`d${sides}`, kind], role: "img", "aria-label": told },
    h("path.body", { d: shape.body }),
    shape.edges && h("path.edges", { d: shape.edges }),
    pips?.map((at) =>
      h("circle", { cx: 12 + 8 * (at % 3), cy: 12 + 8 * Math.floor(at / 3), r: 2.9 }),
    ) ?? h("text", { x: 20, y: shape.y, "font-size": size }, shown),
    spurned && h("path.strike", { d: "M3 3 37 37" }),
  );
}

/**
 * Dice as the picture on a button. An `aria-label` would be at odds with their numerals.
 * @param {Content} dice
 * @param {string} name
 */
export function named(dice, name) {
  return [h("span.pictured", { "aria-hidden": true }, dice), h("span.unseen", null, name)];
}

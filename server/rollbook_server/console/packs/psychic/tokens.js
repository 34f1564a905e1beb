/** The units on the map, and their names. */
/** @import {Handling} from "./handling.js" */
/** @import {Battle, Scene, Unit} from "./types.js" */
/** @typedef {Unit & {id: string, radius: number, clear: number, aimedAt: boolean}} Token */
import { h, initials, nameOf } from "/console/pack.js";
import { LETTER, namesThatFit } from "./ground.js";
import { psykedOut } from "./standing.js";

const LONGEST_NAME = 22;
const SPARKLE = "M.8-1.25q.08.37.45.45-.37.08-.45.45-.08-.37-.45-.45.37-.08.45-.45";

/** @param {Battle} battle @param {Token} token */
function faceOf(battle, { id, name, radius, shielded, powers }) {
  const mark = name.match(/ (\d{1,3})$/)?.[1] ?? initials(name);
  return h("g.face", { transform: `scale(${radius})` },
    h("circle.halo", { r: 1.38 }),
    shielded && h("circle.ward", { r: 1.17 }),
    h("circle.base", { r: 1 }),
    h("text.mark", { "font-size": mark.length > 2 ? 0.8 : 0.95 }, mark),
    battle.dazed.includes(id) && h("path.dazed", { d: "M-.85.85.85-.85" }),
    powers.length > 0 && h("path.gift", { d: SPARKLE }),
  );
}

/** @param {Token[]} tokens @param {Token | undefined} picked @param {number} scale */
function namesView(tokens, picked, scale) {
  const cut = tokens.map(({ name, ...token }) => ({
    ...token,
    name: name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 1)}…` : name,
  }));
  const named = namesThatFit(cut, scale, cut.find(({ id }) => id === picked?.id));
  const size = LETTER.height / scale;
  return h("g.names", { "font-size": size, "stroke-width": size / 4 },
    named.map(({ id, x, y, radius, name }) => h("text", { key: id, x, y: y + radius + size }, name)),
  );
}

/**
 * @param {Scene} scene
 * @param {Battle} battle
 * @param {Handling} handling
 * @param {Token[]} tokens
 * @param {number} scale pixels to the centimetre
 */
export function tokensView(scene, battle, handling, tokens, scale) {
  const { selected } = handling;
  const only = selected.size === 1 ? tokens.find(({ id }) => selected.has(id)) : undefined;
  const looks = (/** @type {Token} */ { id, side, x, y, aimedAt, psyked_out: psyked }) => ({
    key: id,
    transform: `translate(${x} ${y})`,
    class: [
      `side-${battle.side_order.indexOf(side)}`,
      handling.mayMove(scene, id) && "movable",
      selected.has(id) && "picked",
      aimedAt && "aimed-at",
      psyked && "psyked-out",
    ],
  });
  const told = (/** @type {Token} */ { id, name, side, x, y }) =>
    [name, nameOf(scene.state, "side", side), `at ${x}, ${y}`, psykedOut(battle, id)?.words]
      .filter(Boolean)
      .join(", ");
  return [
    tokens.map((token) =>
      h("g.unit",
        {
          ...looks(token),
          "data-unit": token.id,
          tabindex: 0,
          role: "button",
          "aria-pressed": selected.has(token.id),
          onkeydown: (event) => handling.key(scene, token.id, event),
          onblur: () => handling.leave(),
        },
        h("title", null, told(token)),
        h("circle.reach", { r: token.clear }),
        faceOf(battle, token),
      ),
    ),
    h("g", { "aria-hidden": true },
      // Drawn again on top of a pile. Moving the token itself would change the order of Tab.
      tokens
        .filter((token) => (token === only || token.aimedAt) && token.clear < token.radius)
        .map((token) => h("g.unit", looks(token), faceOf(battle, token))),
      namesView(tokens, only, scale),
    ),
  ];
}

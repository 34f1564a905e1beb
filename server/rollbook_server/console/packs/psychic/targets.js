/** Units as choices: whose each is, and how far away. */
/** @import {Choice} from "/console/pack.js" */
/** @import {State} from "./types.js" */
import { own, sideName } from "/console/pack.js";

/**
 * Those with equal names are told apart by where they stand.
 * @param {State} state
 * @param {string[]} ids
 * @param {string | undefined} origin the unit from which they are measured
 * @returns {Choice[]}
 */
export function unitChoices({ battle }, ids, origin) {
  const from = own(battle?.units, origin ?? "");
  const units = ids.flatMap((id) => {
    const unit = own(battle?.units, id);
    return unit ? [{ ...unit, id }] : [];
  });
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const { name } of units) counts.set(name, (counts.get(name) ?? 0) + 1);
  return units.map(({ id, name, side, x, y }) => {
    const distance = from && `${Math.round(10 * Math.hypot(x - from.x, y - from.y)) / 10} cm`;
    const about = [sideName(side), id === origin ? "itself" : distance];
    const place = counts.get(name) === 1 ? "" : ` at ${x}, ${y}`;
    return [id, `${name}${place} (${about.filter(Boolean).join(", ")})`];
  });
}

/** How a unit stands, in words. */
/** @import {Battle} from "./types.js" */

/**
 * A psyked-out psyker rolls at each deal to see whether it can act that turn.
 * @param {Battle} battle
 * @param {string} id
 * @returns {{words: string, tone: string} | undefined}
 */
export function psykedOut(battle, id) {
  const unit = battle.units[id];
  if (!unit.alive) return undefined;
  if (battle.dazed.includes(id))
    return { words: "Psyked out: can only react this turn", tone: "bad" };
  if (!unit.psyked_out) return undefined;
  const spent = battle.step === "idle" || battle.step === "end" || battle.acted.includes(id);
  const words = spent ? "needs 4+ to act next turn" : "may act this turn";
  return { words: `Psyked out: ${words}`, tone: "warn" };
}

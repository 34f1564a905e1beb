/** The players' characters, for a shared screen. */
/** @import {Character, Scene} from "./types.js" */
import { badge, h, label, meter } from "/console/pack.js";
import { conditionBadges } from "./conditions.js";

/** @param {Scene["state"]} state @param {string} id @param {Character} sheet */
function memberView(state, id, sheet) {
  const bars = /** @type {const} */ (["hp", "sdc", "power_points"]).map((pool) => {
    const [now = 0, most = 0] = [sheet[pool], sheet[`max_${pool}`]];
    return most > 0 && meter(label(pool), now, most, { kind: pool });
  });
  return h("li", { key: id, "aria-label": sheet.name },
    h("h2", null, sheet.name),
    bars,
    h(".badges", null,
      sheet.status !== "ok" && badge(label(sheet.status), "bad"),
      conditionBadges(state, sheet),
    ),
  );
}

/** At a table where the GM runs everyone, it is everyone. @param {Scene} scene */
export function compactParty({ state }) {
  const all = Object.entries(state.characters).filter(([, sheet]) => !sheet.object);
  const played = all.filter(([, { owner }]) => owner && state.members[owner]?.role === "player");
  const party = played.length > 0 ? played : all;
  return party.length > 0 && h("ul", null, party.map(([id, sheet]) => memberView(state, id, sheet)));
}

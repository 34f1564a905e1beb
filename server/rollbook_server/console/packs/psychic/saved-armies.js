/** The armies in the library. */
/** @import {Table} from "/console/pack.js" */
/** @import {Army, Scene} from "./types.js" */
import { button, counted, h, hint, icon, iconButton, nameOf, openCommand, openLibrary, panel } from "/console/pack.js";

const MOST_NAMED = 8;

/** As in "Seer, Guard × 5". @param {{name: string}[]} units */
function unitsInBrief(units) {
  /** @type {Map<string, string[]>} */
  const kinds = new Map();
  for (const { name } of units) {
    const kind = name.replace(/ \d+$/, "");
    kinds.set(kind, [...(kinds.get(kind) ?? []), name]);
  }
  const told = [...kinds].map(([kind, names]) => (names.length > 1 ? `${kind} × ${names.length}` : names[0]));
  return told.slice(0, MOST_NAMED).join(", ") + (told.length > MOST_NAMED ? "…" : "");
}

/** @param {Table} table @param {Army} army */
export const mayChange = (table, army) => table.isGm || army.shared || army.owner === table.you.id;

/** @param {Scene} scene @param {Army} army */
function armyView({ table, state }, army) {
  const offered = (/** @type {string} */ type) => state.actions.commands.includes(type);
  /** @param {string} type @param {string} picture @param {string} title */
  const tool = (type, picture, title) =>
    offered(type) &&
    iconButton(picture, title, () =>
      openCommand(table, type, { fixed: { army: army.id }, initial: { name: army.name, side: table.you.side }, title }),
    );
  const whose = army.owner && ` · ${nameOf(state, "member", army.owner)}’s`;
  return h("li", { key: army.id },
    h("span.seal", { title: counted(army.units.length, "unit") }, army.units.length),
    h("div", null,
      h("b", null, army.name),
      h("small", null, unitsInBrief(army.units), whose),
      h(".buttons", null,
        tool("DeployArmy", "plus", `Deploy ${army.name}`),
        iconButton("download", `Download ${army.name}`, () =>
          table.download(`/library?army=${army.id}`, `${army.id}.json`),
        ),
        mayChange(table, army) && [
          tool("SaveArmy", "pen", `Save over ${army.name}`),
          tool("RemoveArmy", "close", `Remove ${army.name}`),
        ],
      ),
    ),
  );
}

/** @param {Scene} scene */
export function savedArmiesView(scene) {
  const { table, state } = scene;
  const armies = Object.values(state.armies);
  const load =
    state.actions.commands.includes("ImportLibrary") &&
    button([icon("book"), "Load an army"], () => openLibrary(table), "small");
  return (
    (armies.length > 0 || load) &&
    panel("Saved armies", load,
      armies.length === 0 && hint("Save a side’s units to deploy them again, or load an army from a file or a spreadsheet."),
      h("ul.tiles", null, armies.map((army) => armyView(scene, army))),
    )
  );
}

/** Carrying a library from one table to another. */
/** @import {Scene, Table} from "../table/table.js" */
/** @import {Json} from "../table/types.js" */
import { own } from "../table/names.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { badge, button, checkbox, dataTable, folded, hint } from "../ui/widgets.js";
import { counted, label, signed } from "../ui/words.js";
import { openImport } from "./import-dialog.js";

const MOST_ROWS = 200;

/** @param {Table} table @param {Json} army */
function unitsView({ state }, { name, units }) {
  /** @param {Json} unit */
  const traits = ({ powers = [], shielded, force_weapon: armed, combat }) => [
    ...powers.map((/** @type {string} */ id) => own(/** @type {Json} */ (state).powers, id)?.name ?? label(id)),
    shielded && "shielded",
    armed && "force weapon",
    combat && `combat ${signed(combat)}`,
  ];
  /** @param {Json} unit */
  const row = (unit) => [unit.name, traits(unit).filter(Boolean).join(" · "), "x" in unit ? `${unit.x}, ${unit.y}` : "In the ranks"];
  return folded(`${name}: ${counted(units.length, "unit")}`, [
    dataTable(`The units of ${name}`, ["Unit", "Has", "Stands"], units.slice(0, MOST_ROWS).map(row)),
    units.length > MOST_ROWS && hint(`…and ${units.length - MOST_ROWS} more.`),
  ]);
}

/** @param {Table} table */
export function openLibrary(table) {
  let update = false;
  const ours = { Modifiers: "standing_modifiers", "Extra S.D.C.": "sdc", Save: "checks" };
  const effects = [
    ...["Heal", "Cures", "Condition", "Duration", "Helpless", "Damage each round", "Heal each round"],
    ...Object.entries(ours).flatMap(([words, of]) => (table.withdrawn("features", of) ? [] : words)),
  ];
  /** @param {Json} entry */
  const taken = ({ status }) => status === "new" || (status === "different" && update);
  /** @param {Json} entry */
  const fate = ({ status, displaces }) => {
    if (status !== "different") return status === "new" ? badge("New", "good") : "Already here";
    if (displaces) return badge(update ? `Replaces your ${displaces}` : `Left out: your ${displaces} has its id`, "bad");
    return badge(update ? "Replaces yours" : "Differs: yours is kept", "warn");
  };
  /** @param {Json[]} entries */
  const entriesView = (entries) => [
    dataTable("What the file holds",
      ["Name", "Among", "At this table"],
      entries
        .slice(0, MOST_ROWS)
        .map((each) => [each.args.name ?? each.id, label(each.shelf), fate(each)]),
    ),
    entries.slice(0, MOST_ROWS).map(({ shelf, args }) => shelf === "armies" && unitsView(table, args)),
    entries.length > MOST_ROWS && hint(`…and ${entries.length - MOST_ROWS} more.`),
    entries.some(({ status }) => status === "different") &&
      checkbox("Replace those that differ", update, (on) => (update = on)),
  ];
  return openImport(table, {
    title: "Library",
    route: "/library",
    invitation: "Drop a library file or a spreadsheet here, or click to choose one",
    help: [
      hint(
        "A library file holds all that a table has defined, such as its templates and items. A spreadsheet ",
        "needs a row of headings, such as Item, Damage and Description, and a row for each item. ",
        `An effect may also have ${effects.join(", ")}.`,
      ),
      table.plays("magic") && hint("For spells, head the names with Name, and add a Cost."),
      table.plays("psychic") &&
        hint(
          "For an army, give each unit a row, under Name, Copies, Powers, Shielded, Force weapon, ",
          "Combat, X and Y. It is named by a column headed Army, or else after the file.",
        ),
      h(".buttons", null,
        button([icon("download"), "Save this table’s library"], () =>
          table.download("/library", "library.json"),
        ),
      ),
    ],
    query: (fileName) => ({ update, keep: !update, army_name: fileName.replace(/\.\w+$/, "").slice(0, 100) }),
    preview: ({ entries }) => entries?.length > 0 && entriesView(entries),
    brings({ entries }) {
      const count = entries.filter(taken).length;
      return count > 0 ? `${count} ${count === 1 ? "entry" : "entries"}` : "";
    },
  });
}

/** @param {Scene} scene */
export function libraryButton({ table, state }) {
  return (
    state.actions.commands.includes("ImportLibrary") &&
    button([icon("book"), "Library"], () => openLibrary(table), "small")
  );
}

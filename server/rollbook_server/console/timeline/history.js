/** "Why is this number 12?": each change to a sheet, with the command and the roll behind it. */
/** @import {Scene} from "../table/table.js" */
/** @import {Json} from "../table/types.js" */
import { commitLines } from "../log/lines.js";
import { openCase } from "../proof/case.js";
import { nameOf } from "../table/names.js";
import { h } from "../ui/dom.js";
import { openDialog } from "../ui/overlays.js";
import { badge, button, whenLoaded } from "../ui/widgets.js";
import { label, spaced } from "../ui/words.js";
import { changesView } from "./changes.js";
import { linked } from "./links.js";

/** @param {Scene} scene @param {Json} change */
function changeView({ table, state, viewpoint }, change) {
  const { seq, command, correction, changes, events, undone } = change;
  const title = correction ?? (command && spaced(command));
  return h("li", { key: seq },
    h("h3", null,
      linked(`Line ${seq}${title ? `: ${title} ` : " "}`),
      undone && badge("undone"),
    ),
    changesView(state, changes),
    commitLines(events, { openRoll: (roll) => openCase(table, roll, viewpoint) }),
  );
}

/**
 * @param {Scene} scene in the past, it tells only what was known then
 * @param {string} id
 * @param {string} [value] such as "hp", "attributes.pe" or "sanity.minds.sanity"
 * @param {string} [named] the value's name, where someone has typed it
 */
export function openHistory(scene, id, value, named) {
  const { table, state, viewpoint } = scene;
  /** @type {number | undefined} */
  let before;
  const what = named ?? (value ? label(value.split(".").at(-1) ?? "") : "the sheet");
  openDialog(`${nameOf(state, "character", id)}: history of ${what}`, () =>
    whenLoaded(
      table.read(`/characters/${id}/history`, { ...viewpoint, value, before, limit: 30 }),
      ({ history, earlier }) => [
        h("ol.entries", null,
          history.toReversed().map((/** @type {Json} */ change) => changeView(scene, change)),
        ),
        h(".buttons", null,
          before !== undefined && button("Latest changes", () => (before = undefined)),
          earlier !== null && button("Earlier changes", () => (before = earlier)),
        ),
      ],
    ),
  );
}

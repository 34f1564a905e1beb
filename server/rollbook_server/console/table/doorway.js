/** What is shown in place of a table that cannot be entered, or not yet. */
/** @import {Table} from "./table.js" */
import { sit } from "../lobby/seats.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { button, emptyState } from "../ui/widgets.js";

/** @param {string} kind */
const leave = (kind) => button("Go to the lobby", () => sit(false), kind);

/** @param {Table | undefined} table */
function reason(table) {
  const error = table?.client.error;
  if (!error)
    return emptyState("die", "Finding your seat…",
      "If the server is away, this keeps trying by itself.",
      leave("quiet"),
    );
  if (error.code !== "missing_pack")
    return emptyState("lock", "This link no longer opens a seat",
      "It has been revoked or replaced. Ask your GM for a new code.",
      leave("primary"),
    );
  return emptyState("book", "This table needs rules that the server lacks",
    `${error.message} Your seat is kept, and nothing of the game is lost.`,
    button([icon("download"), "Save my export"], () => table.download("/export", "export.jsonl"),
      "primary",
    ),
    button("Try again", () => location.reload()),
    leave("quiet"),
  );
}

/** @param {Table | undefined} table */
export function doorwayView(table) {
  return h("main.doorway", null, h("h1.unseen", null, "Rollbook"), reason(table));
}

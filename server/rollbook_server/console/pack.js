/** All that a pack's console module imports. Other files of the console may move or change. */
export { briefOdds, oddsView } from "./dice/odds.js";
export { actorButton, actors, can } from "./forms/character-commands.js";
export { commandButton, openCommand, tileTools } from "./forms/command.js";
export { numberField, pickField, sliderField, textField, wordOrNumberField } from "./forms/fields.js";
export { flaw } from "./forms/field-errors.js";
export { innerField, mapField, setField } from "./forms/collection-fields.js";
export { openImport } from "./forms/import-dialog.js";
export { libraryButton, openLibrary } from "./forms/library.js";
export { commitLines } from "./log/lines.js";
export { openCase } from "./proof/case.js";
export { sections } from "./pack-support/registry.js";
export { movesOf, movesView } from "./pack-support/legal-moves.js";
export { answerButton, isLocked } from "./table/answer-buttons.js";
export { choicesOf, nameOf, own, plainChoices } from "./table/names.js";
export { changesView } from "./timeline/changes.js";
export { openHistory } from "./timeline/history.js";
export { linked } from "./timeline/links.js";
export { h } from "./ui/dom.js";
export { explain } from "./ui/failures.js";
export { dropsAnywhere, dropZone } from "./ui/files.js";
export { icon } from "./ui/icons.js";
export { confirmThen, notify, openDialog } from "./ui/overlays.js";
export {
  badge,
  button,
  callout,
  checkbox,
  dataTable,
  emptyState,
  figures,
  folded,
  form,
  heading,
  hint,
  iconButton,
  input,
  labelled,
  meter,
  panel,
  portrait,
  select,
  submitButton,
  whenLoaded,
} from "./ui/widgets.js";
export { counted, initials, label, sideName, signed, spaced } from "./ui/words.js";

/** @template [Parts={}] @typedef {import("./pack-support/types.js").PackConsole<Parts>} PackConsole */
/** @template [Parts={}] @typedef {import("./table/table.js").Scene<Parts>} Scene */
/** @typedef {import("./forms/command.js").Opening} Opening */
/** @typedef {import("./forms/types.js").Field} Field */
/** @typedef {import("./forms/types.js").Spec} Spec */
/** @typedef {import("./forms/types.js").Layout} Layout */
/** @typedef {import("./forms/types.js").Peek} Peek */
/** @typedef {import("./table/table.js").Table} Table */
/** @typedef {import("./table/types.js").Json} Json */
/** @typedef {import("./table/types.js").Modifier} Modifier */
/** @typedef {import("./table/types.js").Move} Move */
/** @typedef {import("./table/types.js").State} State */
/** @typedef {import("./ui/dom.js").Content} Content */
/** @typedef {import("./ui/widgets.js").Choice} Choice */

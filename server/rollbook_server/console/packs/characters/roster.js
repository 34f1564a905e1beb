/** A party from a file, and back to one. */
/** @import {Json, Table} from "/console/pack.js" */
/** @import {Scene} from "./types.js" */
import {
  button,
  checkbox,
  counted,
  dataTable,
  dropZone,
  h,
  hint,
  icon,
  label,
  nameOf,
  openDialog,
  openImport,
  own,
} from "/console/pack.js";
import { attributesAt, skillUnit } from "./attributes.js";

const MOST_ROWS = 100;
const INVITATION = "Drop a CSV, Excel or Roll20 file here, or click to choose one";

/** @param {Table} table @param {Json[]} sheets */
function newSheetsView(table, sheets) {
  const pools = ["hp"];
  if (!table.withdrawn("features", "sdc")) pools.push("sdc");
  if (table.plays("magic")) pools.push("power_points");
  const abilities = (/** @type {Json} */ sheet) =>
    [
      ...Object.entries({ ...sheet.skills, ...sheet.spells }).map(([name, n]) => `${name} ${n}${skillUnit(table)}`),
      ...Object.entries(sheet.attacks ?? {}).map(([name, { damage }]) => `${name} ${damage}`),
      ...Object.entries(sheet.counters ?? {}).map(([name, { value }]) => `${name} ${value}`),
      ...Object.entries(sheet.items ?? {}).map(([name, { count }]) => `${name} × ${count}`),
    ].join(", ");
  const rows = sheets
    .slice(0, MOST_ROWS)
    .map((sheet) => [
      sheet.name + (sheet.hidden ? " (hidden)" : sheet.veiled ? " (veiled)" : ""),
      sheet.owner ? nameOf(table.state, "member", sheet.owner) : "GM",
      ...pools.map((pool) => sheet[pool] ?? "—"),
      ...attributesAt(table).map(({ key }) => own(sheet.attributes, key) ?? "—"),
      abilities(sheet),
    ]);
  return [
    dataTable("New characters",
      ["Name", "Played by", ...pools.map(label), ...attributesAt(table).map((it) => it.label), "Abilities and belongings"],
      rows,
    ),
    sheets.length > MOST_ROWS && hint(`…and ${sheets.length - MOST_ROWS} more.`),
  ];
}

/** @param {Json} now @param {Json} wanted @returns {string[]} */
function editsInWords(now, wanted, named = label) {
  return Object.entries(wanted).flatMap(([key, value]) =>
    typeof value === "object"
      ? editsInWords(own(now, key) ?? {}, value, key === "skills" ? String : label)
      : `${named(key)} ${own(now, key) === undefined ? "" : `${now[key]} → `}${value}`,
  );
}

/** @param {Table} table @param {Json} change */
function changeInWords({ state }, { type, args }) {
  const { character, ...edits } = args;
  /** @type {Record<string, () => string>} */
  const words = {
    AdjustPowerPoints: () => `Power points → ${args.to}`,
    EditCharacter: () => editsInWords(own(state.characters, character) ?? {}, edits).join("; "),
    GiveItem: () => `Gets ${args.item} × ${args.count}${args.note ? ` (${args.note})` : ""}`,
    HandOverCharacter: () =>
      `Played by ${args.owner ? nameOf(state, "member", args.owner) : "the GM"}`,
    HideCharacter: () => "Hidden",
    RevealCharacter: () => (args.sheet ? "Revealed, sheet and all" : "Revealed, but veiled"),
    SaveAttack: () => `${args.name} ${args.damage}`,
    SetCondition: () => `Is ${args.condition}${args.seconds ? ` for ${counted(args.seconds, "second")}` : ""}`,
    SetCounter: () => `${args.counter} → ${args.to}${args.max === null ? "" : ` of ${args.max}`}`,
    SetDefaultDefence: () => `Default defence → ${args.move}`,
    SetModifier: () => `${args.source} ${args.value} on ${args.applies_to.map(label).join(", ")}`,
    SetNotes: () => `${args.secret ? "The GM’s notes" : "Notes"} → ${args.notes}`,
    TakeItem: () => `Parts with ${args.item} × ${args.count}`,
    VeilCharacter: () => "Veiled",
  };
  const added = () => Object.entries(edits).flatMap(([key, value]) => (value === null ? [] : `${label(key)} ${value}`));
  return words[type]?.() ?? `${label(type)}: ${added().join("; ")}`;
}

/** With those of added packs. @param {Json} found @returns {Json[]} */
const changesIn = ({ changes = [], added = [] }) => [...changes, ...added];

/** @param {Json} change @returns {string} */
const subjectOf = ({ args }) => args.character ?? args.target;

/** @param {Table} table @param {Json} found */
function changesView(table, found) {
  const [{ sheets }, changes] = [found, changesIn(found)];
  const nameFor = (/** @type {string} */ id) =>
    sheets.find((/** @type {Json} */ each) => each.character === id)?.name ??
    nameOf(table.state, "character", id);
  return [
    h("ul", { "aria-label": "Changes to sheets" },
      changes
        .slice(0, MOST_ROWS)
        .map((/** @type {Json} */ each) =>
          h("li", null, h("b", null, nameFor(subjectOf(each))), ": ", changeInWords(table, each)),
        ),
    ),
    changes.length > MOST_ROWS && hint(`…and ${changes.length - MOST_ROWS} more.`),
  ];
}

/** @param {Scene} scene */
export function exportButton({ table, state }) {
  /** @param {string} format @param {string} words */
  const saving = (format, words) =>
    button([icon("download"), words], () =>
      table.download(`/roster?format=${format}`, `roster.${format}`),
    );
  const open = () =>
    openDialog("Export the roster", () => [
      hint("Every sheet, hidden ones too. Edit the file, and import it to update the sheets."),
      h(".buttons", null, saving("xlsx", "For Excel"), saving("csv", "As CSV")),
    ]);
  return (
    state.actions.commands.includes("ImportRoster") &&
    button([icon("download"), "Export"], open, "small")
  );
}

/** @param {(file: File) => unknown} take */
export function rosterZone(take) {
  return dropZone(INVITATION, take);
}

/** @param {Table} table @param {File} [dropped] a file that is already at hand */
export function openRoster(table, dropped) {
  const hasParty = Object.keys(table.state.characters).length > 0;
  let update = hasParty;
  const headings = ["Name", "Owner", "HP", ...attributesAt(table).slice(0, 2).map((it) => it.label), "Skills"];
  return openImport(
    table,
    {
      title: "Import a roster",
      route: "/roster",
      invitation: INVITATION,
      help: hint(
        `A spreadsheet needs a row of headings, such as ${headings.join(", ")} and Items, `,
        "and then one row for each character.",
      ),
      query: () => ({ update }),
      preview: (found, lookAgain) => [
        hasParty &&
          checkbox("Update the sheets of the same name", update, (on) => {
            update = on;
            return lookAgain();
          }),
        found.sheets?.length > 0 && newSheetsView(table, found.sheets),
        changesIn(found).length > 0 && changesView(table, found),
        found.spells?.length > 0 &&
          hint(`Spells: ${found.spells.map((/** @type {Json} */ it) => it.name).join(", ")}.`),
      ],
      brings(found) {
        const [{ sheets }, changes] = [found, changesIn(found)];
        const created = sheets.map((/** @type {Json} */ each) => each.character);
        const count = new Set([...created, ...changes.map(subjectOf)]).size;
        return count > 0 ? counted(count, "character") : "";
      },
    },
    dropped,
  );
}

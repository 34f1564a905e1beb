/** The party's page: the sheets, and what other packs put round them. */
/** @import {Scene} from "./types.js" */
import {
  commandButton,
  dropsAnywhere,
  emptyState,
  h,
  heading,
  hint,
  icon,
  input,
  sections,
} from "/console/pack.js";
import { plays } from "./loans.js";
import { exportButton, openRoster, rosterZone } from "./roster.js";
import { sheetView } from "./sheet.js";

const MOST_SHEETS = 60;
const SEARCH_FROM = 10;

/** @param {Scene} scene @param {string} kind */
function newCharacterButton(scene, kind) {
  return commandButton(scene, "CreateCharacter", [icon("plus"), "New character"], { kind });
}

/** @param {Scene} scene */
function noPartyView(scene) {
  const { table, state } = scene;
  const words = table.isGm
    ? "Make one, or drop in the spreadsheet that you already keep. The dice work without either."
    : "The GM has not brought anyone in yet.";
  return emptyState("party", "No characters yet", words,
    newCharacterButton(scene, "primary"),
    state.actions.commands.includes("ImportRoster") &&
      rosterZone((file) => openRoster(table, file)),
  );
}

export class PartyPage {
  #search = "";

  /** @param {Scene} scene */
  #sheets(scene) {
    const { table, state } = scene;
    const { characters } = state;
    const ids = Object.keys(characters);
    if (ids.length === 0) return noPartyView(scene);
    const yours = (/** @type {string} */ id) => Number(plays(table.you.id, characters[id]));
    const found = ids
      .filter((id) => characters[id].name.toLowerCase().includes(this.#search.toLowerCase()))
      .sort((one, other) => yours(other) - yours(one));
    return [
      heading("Characters", [
        (ids.length >= SEARCH_FROM || this.#search) &&
          input(this.#search, (text) => (this.#search = text), {
            type: "search",
            placeholder: "Find…",
            "aria-label": "Find a character",
          }),
        sections(scene, "party.buttons"),
        newCharacterButton(scene, "small"),
        commandButton(scene, "ImportRoster", [icon("upload"), "Import a roster"], {
          kind: "small",
        }),
        exportButton(scene),
      ]),
      state.actions.commands.includes("ImportRoster") &&
        dropsAnywhere((file) => openRoster(table, file)),
      h(".sheets", null,
        found.slice(0, MOST_SHEETS).map((id) => sheetView(scene, id)),
      ),
      found.length > MOST_SHEETS &&
        hint(`${found.length - MOST_SHEETS} more are not shown. Find them by name.`),
    ];
  }

  /** @param {Scene} scene */
  view(scene) {
    return [sections(scene, "party.above"), this.#sheets(scene), sections(scene, "party.below")];
  }
}

/** The whole of a sheet, and every way to change it. */
/** @import {Character, Scene} from "./types.js" */
import {
  button,
  can,
  commandButton,
  figures,
  h,
  hint,
  label,
  openDialog,
  openHistory,
  own,
  sections,
  signed,
} from "/console/pack.js";
import { scoresView } from "./attributes.js";
import { keeperButton, keptView } from "./belongings.js";
import { levelUp } from "./levelling.js";

/** Commands that name the character as their target. */
const CHANGES = Object.entries({
  SetCondition: "Set a condition",
  ClearCondition: "Clear a condition",
  SetModifier: "Add a modifier",
  RemoveModifier: "Remove a modifier",
  SetStatus: "Wake, knock out or kill",
  HandOverCharacter: "Hand over",
  HideCharacter: "Hide",
  VeilCharacter: "Veil",
  RevealCharacter: "Reveal",
  RetireCharacter: "Retire",
});
const FIGURES = Object.entries({
  iq: "Exact IQ",
  carry_lb: "Carries (lb)",
  lift_lb: "Lifts (lb)",
  carry_minutes: "Full load (minutes)",
  carry_minutes_running: "Full load, running (minutes)",
  lift_melee_rounds: "Full lift (melee rounds)",
  run_yards_per_minute: "Runs (yards a minute)",
  run_minutes: "Top speed (minutes)",
});

/** @param {Scene} scene @param {string} id @param {Character} sheet */
function detailsView(scene, id, sheet) {
  const itself = { fixed: { character: id }, kind: "small" };
  /** @type {[string, number][]} */
  const bonuses = Object.entries(sheet.derived?.bonuses ?? {});
  const passing = Object.entries(sheet.condition_modifiers ?? {}).flatMap(([source, its]) =>
    its.map((each) => ({ ...each, source })),
  );
  return [
    h(".buttons", null,
      commandButton(scene, "EditCharacter", "Edit the sheet", {
        fixed: { character: id, by: undefined },
        title: `Edit ${sheet.name}`,
        kind: "small primary",
      }),
      commandButton(scene, "EditCharacter", "Level up", { ...levelUp(scene, id), kind: "small" }),
      button("History", () => openHistory(scene, id), "small"),
      Object.entries({ SaveAttack: "Save an attack", ForgetAttack: "Forget an attack" }).map(
        ([type, words]) => can(scene, id, type) && commandButton(scene, type, words, itself),
      ),
      sections(scene, "details.buttons", id),
      sheet.owner && keeperButton(scene, id, "LendCharacter", "Lend"),
      CHANGES.map(([type, words]) => keeperButton(scene, id, type, words)),
    ),
    keptView(scene, id, sheet),
    h("h3", null, "Attributes: pick one for its history"),
    scoresView(scene.state, sheet, (key, words) =>
      button(words, () => openHistory(scene, id, `attributes.${key}`), "score"),
    ),
    figures("Bonuses",
      bonuses.filter(([, value]) => value).map(([name, value]) => [label(name), signed(value)]),
    ),
    figures("Standing modifiers",
      [...(sheet.modifiers ?? []), ...passing].map((each) => [
        `${each.source} (${each.applies_to.map(label).join(", ")})`,
        signed(each.value),
      ]),
    ),
    sheet.derived && figures("Figures",
      FIGURES.map(([key, name]) => [name, sheet.derived?.[key]]),
    ),
    sections(scene, "details", id),
  ];
}

/** @param {Scene} scene @param {string} id */
export function openDetails(scene, id) {
  const live = scene.state === scene.table.state;
  openDialog(scene.state.characters[id].name, () => {
    const now = live ? /** @type {Scene} */ (scene.table.scene) : scene;
    const sheet = own(now.state.characters, id);
    return sheet?.attributes
      ? detailsView(now, id, sheet)
      : hint("This sheet is no longer in sight.");
  });
}

/** The two armies, and the powers that their psykers can have. */
/** @import {Opening} from "/console/pack.js" */
/** @import {Battle, Scene, Unit} from "./types.js" */
import {
  badge,
  commandButton,
  counted,
  dataTable,
  h,
  hint,
  icon,
  iconButton,
  libraryButton,
  nameOf,
  openCommand,
  panel,
  sideName,
  signed,
  spaced,
  tileTools,
} from "/console/pack.js";
import { psykedOut } from "./standing.js";

const MOST_LISTED = 40;

/** @param {Scene} scene @param {Unit} unit */
function traits({ state }, unit) {
  return [
    ...unit.powers.map((power) => nameOf(state, "power", power)),
    unit.shielded && "shielded",
    unit.force_weapon &&
      `force weapon${unit.stored.length > 0 ? ` (${unit.stored.map(spaced).join(", ")})` : ""}`,
    unit.combat !== 0 && `combat ${signed(unit.combat)}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

/** @param {Scene} scene @param {Battle} battle @param {string} id @param {boolean} selected */
function unitView(scene, battle, id, selected) {
  const { table, state } = scene;
  const unit = battle.units[id];
  const shaken = psykedOut(battle, id);
  const yours = table.isGm || unit.side === table.you.side;
  /**
   * @param {string} type
   * @param {string} picture
   * @param {string} words
   * @param {Opening} opening
   */
  const tool = (type, picture, words, opening) =>
    yours &&
    state.actions.commands.includes(type) &&
    iconButton(picture, words, () => openCommand(table, type, { ...opening, title: words }));
  return h("li", { key: id, class: [selected && "selected", !unit.alive && "fallen"] },
    h("div", null,
      h("b", null, unit.name),
      " ",
      !unit.alive && badge("Removed"),
      shaken && badge(shaken.words, shaken.tone),
      battle.acted.includes(id) && badge("Has acted"),
      h("small", null, traits(scene, unit)),
    ),
    tool("DeployUnit", "plus", `Deploy more like ${unit.name}`, {
      initial: {
        ...unit,
        unit: undefined,
        name: unit.name.replace(/ \d+$/, ""),
        y: unit.y + 6,
        copies: 5,
      },
    }),
    tool("EditUnit", "pen", `Edit ${unit.name}`, { fixed: { unit: id } }),
    unit.alive && tool("RemoveUnit", "close", `Remove ${unit.name}`, { fixed: { unit: id } }),
  );
}

/** @param {Scene} scene @param {string} side */
function commandersView(scene, side) {
  const members = Object.values(scene.state.members);
  const names = members.filter((each) => each.active && each.side === side).map(({ name }) => name);
  if (names.length > 0) return hint(`Played by ${names.join(", ")}.`);
  const opening = { fixed: { side }, title: `Who plays ${sideName(side)}?`, kind: "link" };
  return hint(
    "Played by the GM. ",
    commandButton(scene, "AssignSide", "Give it to a player…", opening),
  );
}

/** @param {Scene} scene @param {string} side @param {string} words */
function saveButton(scene, side, words) {
  return commandButton(scene, "SaveArmy", words, { fixed: { side }, initial: { name: sideName(side) }, kind: "small" });
}

/** @param {Scene} scene @param {Battle} battle @param {Set<string>} selected */
export function armiesView(scene, battle, selected) {
  const { table } = scene;
  return h(".halves", null,
    battle.side_order.map((side, index) => {
      const ids = Object.keys(battle.units).filter((id) => battle.units[id].side === side);
      const listed = ids
        .filter((id, place) => place < MOST_LISTED || selected.has(id))
        .slice(0, 2 * MOST_LISTED);
      const initial = { side, x: 20 + 40 * index, y: 10 + 8 * (ids.length % 6) };
      const yours = table.isGm || table.you.side === side;
      const deploy = yours && commandButton(scene, "DeployUnit", [icon("plus"), "Deploy"], { initial, kind: "small" });
      return h(".army", { key: side, class: `side-${index}` },
        panel(`Army of ${sideName(side)}`, deploy,
          commandersView(scene, side),
          ids.length === 0 && hint("No units yet."),
          h("ul.units", null,
            listed.map((id) => unitView(scene, battle, id, selected.has(id))),
          ),
          ids.length > listed.length &&
            hint(`…and ${ids.length - listed.length} more. Pick one on the map to see it here.`),
          yours &&
            h(".buttons", null,
              commandButton(scene, "DeployArmy", "Set out a saved army…", { fixed: { side }, kind: "small" }),
              ids.length > 0 && saveButton(scene, side, "Save this army…"),
            ),
        ),
      );
    }),
  );
}

/** How the last battle ended. @param {Scene} scene */
export function resultView(scene) {
  const { table, state } = scene;
  const { battle_result: result } = state;
  if (!result) return null;
  const sides = Object.keys(result.standing);
  const left = sides.filter((side) => result.standing[side] > 0);
  return panel("How the last battle ended", null,
    left.length === 1 && h("p", null, h("b", null, sideName(left[0])), " alone has units left."),
    Boolean(result.turns) && h("p", null, `It lasted ${counted(result.turns ?? 0, "turn")}.`),
    dataTable("Units of each side",
      ["Side", "Units left", "Units lost"],
      sides.map((side) => [sideName(side), result.standing[side], result.losses?.[side] ?? "Not recorded"]),
    ),
    h(".buttons", null,
      commandButton(scene, "Rematch", [icon("swords"), "Rematch"], { kind: "primary" }),
      sides
        .filter((side) => table.isGm || side === table.you.side)
        .map((side) => saveButton(scene, side, `Save the army of ${sideName(side)}…`)),
    ),
  );
}

/** @param {Scene} scene */
export function powersView(scene) {
  const { state } = scene;
  const powers = Object.entries(state.powers);
  const define = commandButton(scene, "DefinePower", [icon("plus"), "New power"], {
    kind: "small",
  });
  return (
    (powers.length > 0 || define) &&
    panel("Psychic powers", [libraryButton(scene), define],
      powers.length === 0 &&
        hint("A unit with a power is a psyker. Define the powers first, then deploy."),
      h("ul.tiles", null,
        powers.map(([id, power]) =>
          h("li", { key: id },
            h("span.seal", { title: "Target number" }, `${power.target_number}+`),
            h("div", null,
              h("b", null, power.name),
              h("small", null,
                [
                  `${power.range_mm / 10} cm`,
                  power.constant && power.effect !== "destroy" && "constant",
                  power.physical && "physical",
                  power.effect === "destroy" && "destroys its target",
                ]
                  .filter(Boolean)
                  .join(" · "),
              ),
              power.description && h("small.description", null, power.description),
            ),
            tileTools(scene, [
              ["EditPower", "pen", `Edit ${power.name}`, { fixed: { power: id } }],
              ["RemovePower", "close", `Remove ${power.name}`, { fixed: { power: id } }],
            ]),
          ),
        ),
      ),
    )
  );
}

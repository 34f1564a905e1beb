/** The spell book. */
/** @import {Scene, Spell} from "./types.js" */
import {
  badge,
  commandButton,
  h,
  hint,
  icon,
  label,
  libraryButton,
  nameOf,
  panel,
  tileTools,
} from "/console/pack.js";
import { effectInWords } from "../characters/effect-words.js";

/** @param {Spell} spell */
function aimInWords({ aim, max_targets: most }) {
  if (aim === "self") return "On the caster. ";
  if (aim === "ally") return (most ?? 1) > 1 ? `On up to ${most} allies. ` : "On an ally. ";
  if (aim === "one" || most === 1) return "On one target. ";
  return most ? `On up to ${most} targets. ` : "";
}

/** @param {Scene} scene */
export function spellsView(scene) {
  const { state } = scene;
  const spells = Object.entries(state.spells);
  const define = commandButton(scene, "DefineSpell", [icon("plus"), "New spell"], {
    kind: "small",
  });
  if (spells.length === 0 && !define) return null;
  return panel("Spell book", [libraryButton(scene), define],
    spells.length === 0 && hint("Define a spell here, then add it to a sheet."),
    h("ul.tiles.wordy", null,
      spells.map(([id, spell]) =>
        h("li", { key: id },
          h("span.seal", { title: "Cost in power points" }, spell.cost),
          h("div", null,
            h("b", null, spell.name),
            " ",
            spell.kind !== "spell" && badge(label(spell.kind)),
            spell.hidden && badge("Hidden", "warn"),
            h("small", null, aimInWords(spell), effectInWords(spell.effect)),
            spell.description && h("small.description", null, spell.description),
            spell.shown_to.length > 0 &&
              h("small", null,
                `Known to ${spell.shown_to.map((each) => nameOf(state, "member", each)).join(", ")}`,
              ),
          ),
          tileTools(scene, [
            ["EditSpell", "pen", `Edit ${spell.name}`, { fixed: { spell: id } }],
            ["RemoveSpell", "close", `Remove ${spell.name}`, { fixed: { spell: id } }],
          ]),
        ),
      ),
    ),
  );
}

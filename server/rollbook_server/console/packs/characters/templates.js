/** The GM's templates: sheets that are written once, and brought in many times. */
/** @import {Json, Layout} from "/console/pack.js" */
/** @import {Scene} from "./types.js" */
import {
  badge,
  commandButton,
  h,
  hint,
  icon,
  libraryButton,
  panel,
  tileTools,
} from "/console/pack.js";
import { sheetRules } from "./attributes.js";
import { FORMS, SECRECY } from "./forms.js";

/** @param {Scene} scene @param {Json} template */
function summary({ state }, { hp, sdc, object, attacks = {} }) {
  return [
    !object && `${hp ?? sheetRules(state).hit_points} hit points`,
    sdc && `${sdc} S.D.C.`,
    ...Object.entries(attacks).map(([name, { damage }]) => `${name} ${damage}`),
  ]
    .filter(Boolean)
    .join(" · ");
}

/** @param {Scene} scene @param {string} id @param {Json} template */
function templateView(scene, id, template) {
  const { name } = template;
  const fixed = { template: id };
  return h("li", { key: id },
    h("div", null,
      h("b", null, name),
      " ",
      template.hidden ? badge("Hidden") : template.veiled && badge("Veiled"),
      h("small", null, summary(scene, template)),
    ),
    tileTools(scene, [
      ["Spawn", "plus", `Spawn ${name}`, { fixed }],
      ["DefineTemplate", "pen", `Edit the template ${name}`, { fixed, initial: template }],
      ["RemoveTemplate", "close", `Remove the template ${name}`, { fixed }],
    ]),
  );
}

/** @param {Scene} scene */
export function templatesView(scene) {
  const templates = Object.entries(scene.state.templates ?? {});
  const define = commandButton(scene, "DefineTemplate", [icon("plus"), "New template"], {
    kind: "small",
    title: "New template",
  });
  if (templates.length === 0 && !define) return null;
  return panel("Templates", [libraryButton(scene), define],
    templates.length === 0 &&
      hint("Write a foe once, dice and all, and spawn as many as you like. Only you see these."),
    h("ul.tiles", null,
      templates.map(([id, template]) => templateView(scene, id, template)),
    ),
  );
}

/** @type {Record<string, Layout>} */
export const TEMPLATE_FORMS = {
  DefineTemplate: {
    ...FORMS.CreateCharacter,
    verb: "Save",
    more: [...(FORMS.CreateCharacter.more ?? []), "character"],
    titles: { ...FORMS.CreateCharacter.titles, character: "Id of what is spawned" },
  },
  RemoveTemplate: { verb: "Remove" },
  Spawn: {
    more: ["name", "owner", "character"],
    hints: SECRECY,
    titles: { copies: "How many", name: "Under another name", owner: "Played by", character: "Under this id" },
  },
};

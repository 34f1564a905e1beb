/** The library's items, and using one that is carried. */
/** @import {Content, Layout, Peek, Table} from "/console/pack.js" */
/** @import {Scene, State} from "./types.js" */
import {
  actors,
  badge,
  button,
  can,
  commandButton,
  h,
  hint,
  icon,
  libraryButton,
  nameOf,
  openCommand,
  own,
  panel,
  plainChoices,
  tileTools,
} from "/console/pack.js";
import { effectField } from "./effect-form.js";
import { effectInWords, isHostile } from "./effect-words.js";

/** Two names are the same to the server if this is. @param {string} name */
export const plainly = (name) =>
  name.normalize("NFKC").toLowerCase().replace(/[`´‘’ʼ]/g, "'")
    .replace(/([\p{L}\p{N}])-/gu, "$1 ")
    .replace(/(?:[\s_.,:;!/()[\]"“”«»]|-(?!\d))+/g, " ")
    .trim();

/** Each library's items by their spellings. @type {WeakMap<object, Map<string, State["items"][string]>>} */
const indexes = new WeakMap();

/** What a name on a sheet stands for. @param {State} state @param {string} name */
export function definitionOf({ items }, name) {
  const spellings = () => Object.values(items).flatMap((it) => [it.id, it.name].map((each) => /** @type {const} */ ([plainly(each), it])));
  if (!indexes.has(items)) indexes.set(items, new Map(spellings()));
  return indexes.get(items)?.get(plainly(name));
}

/**
 * A button for those who play this character.
 * @param {Scene} scene @param {string} id @param {string} item @param {Content} words @param {string} kind
 */
export function useButton(scene, id, item, words, kind) {
  const { table, state } = scene;
  const { name = item, effect = null } = definitionOf(state, item) ?? {};
  const harms = effect && isHostile(effect);
  const opening = {
    title: `${state.characters[id].name}: ${name}`,
    fixed: { character: id, item },
    initial: harms ? {} : { target: id },
    layout: { says: effectInWords(effect), required: ["target"], titles: { target: "On" } },
  };
  return can(scene, id, "UseItem") && button(words, () => openCommand(table, "UseItem", opening), kind);
}

/** @param {Scene} scene @param {State["items"][string]} item */
function tileView(scene, { id, name, effect, description, known, shown_to: shownTo }) {
  const fixed = { item: id };
  const readers = shownTo.map((each) => nameOf(scene.state, "member", each)).join(", ");
  return h("li", { key: id },
    h("div", null,
      h("b", null, name),
      " ",
      !known && badge(readers ? `Known to ${readers}` : "Not found yet", "warn"),
      h("small", null, effectInWords(effect)),
      description && h("small.description", null, description),
    ),
    tileTools(scene, [
      ["GiveItem", "plus", `Give ${name}`, { initial: { item: name } }],
      ["DefineItem", "pen", `Edit the item ${name}`, { fixed, initial: { name, effect, description } }],
      ["RemoveItem", "close", `Remove the item ${name}`, { fixed }],
    ]),
  );
}

/** @param {Scene} scene */
export function itemsView(scene) {
  const items = Object.values(scene.state.items);
  const define = commandButton(scene, "DefineItem", [icon("plus"), "Define an item"], {
    kind: "small",
    title: "Define an item",
  });
  if (items.length === 0 && !define) return null;
  return panel("Item book", [libraryButton(scene), define],
    items.length === 0 && hint("Say once what a potion does. Players read it when they see one carried."),
    h("ul.tiles.wordy", null, items.map((item) => tileView(scene, item))),
  );
}

/** @param {Table} table @param {Peek} peek */
const carried = ({ state }, peek) =>
  plainChoices(Object.keys(own(state.characters, peek("character"))?.items ?? {}));

/** @type {Record<string, Layout>} */
export const ITEM_FORMS = {
  DefineItem: { verb: "Save", first: ["name", "description"], fields: { effect: effectField } },
  RemoveItem: { verb: "Remove", says: "Those that are carried stay on their sheets, with no effect." },
  UseItem: {
    verb: "Use",
    wary: true,
    titles: { target: "On (if nobody, the user)" },
    legal: { character: actors("UseItem") },
    choices: { item: carried },
  },
};

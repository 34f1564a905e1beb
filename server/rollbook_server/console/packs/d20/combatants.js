/** @import {Field, Json, Spec} from "/console/pack.js" */
import { checkbox, folded, h, hint, innerField, nameOf, own, setField } from "/console/pack.js";

/**
 * Who is in a fight: picked in one go, with room for each one's modifiers.
 * @param {Spec} spec
 * @returns {Field}
 */
export function combatantsField(spec) {
  /** @type {Json[]} */
  const given = spec.initial ?? [];
  const { character, modifiers } = spec.table.catalog.resolve(spec.schema.items).properties;
  const who = setField({
    ...spec,
    schema: { items: character },
    initial: given.map((each) => each.character),
  });
  /** @type {Map<string, Field>} */
  const lists = new Map();
  const listOf = (/** @type {string} */ id) => {
    const initial = given.find((each) => each.character === id)?.modifiers;
    const list =
      lists.get(id) ??
      innerField(spec, modifiers, nameOf(spec.table.state, "character", id), initial, false);
    lists.set(id, list);
    return list;
  };
  let together = given.some((each) => each.group);
  /** Goblin 1 and Goblin 2 are a group, unless a player plays them. @param {string} id */
  const groupOf = (id) => {
    const { name = "", owner } = own(spec.table.state.characters, id) ?? {};
    const copied = owner ? undefined : /^(.+) \d+$/.exec(name)?.[1];
    return together ? (given.find((each) => each.character === id)?.group ?? copied) : undefined;
  };
  /** @param {string} id */
  const entrant = (id) => ({ character: id, modifiers: listOf(id).read(), group: groupOf(id) });
  const unseen = () => {
    const { characters, encounter } = spec.table.state;
    const taken = [...(who.read() ?? []), ...(encounter?.order ?? [])];
    return Object.keys(characters)
      .filter((id) => characters[id].hidden && !characters[id].object && !taken.includes(id))
      .map((id) => characters[id].name);
  };
  return {
    read: () => who.read()?.map(entrant),
    view: () => [
      who.view(),
      unseen().length > 0 &&
        hint(`Left out, being hidden: ${unseen().join(", ")}. One that you tick fights unseen.`),
      checkbox("One roll for each kind of foe", together, (on) => (together = on)),
      folded("Modifiers",
        who.read()?.map((/** @type {string} */ id) => h("div", { key: id }, listOf(id).view())),
      ),
    ],
  };
}

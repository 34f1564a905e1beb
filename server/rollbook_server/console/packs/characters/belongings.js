/** What a sheet keeps besides its scores: counters, items and notes. */
/** @import {Content, Json} from "/console/pack.js" */
/** @import {Character, Scene} from "./types.js" */
import {
  answerButton,
  button,
  can,
  commandButton,
  h,
  hint,
  icon,
  meter,
  openCommand,
  openHistory,
  own,
} from "/console/pack.js";
import { effectInWords } from "./effect-words.js";
import { definitionOf, plainly, useButton } from "./items.js";
import { plays } from "./loans.js";

/** The items that a card has buttons for. Where there are more, they go to those with several. */
const MOST_AT_HAND = 8;

/** @param {Scene} scene @param {string} id @param {string} type */
function keeps({ table, state }, id, type) {
  const theirs = table.isGm || plays(table.you.id, state.characters[id]);
  return theirs && state.actions.commands.includes(type);
}

/** @param {Scene} scene @param {string} name @param {string} type @param {Json} args */
function spendButton({ table }, name, type, args) {
  const words = [icon("minus"), h("span.unseen", null, `Spend one: ${name}`)];
  return answerButton(table, words, type, args, "icon-only spend");
}

/**
 * A button for whoever keeps this sheet: the GM, or its player if the table allows it.
 * @param {Scene} scene
 * @param {string} id
 * @param {string} type
 * @param {Content} words
 * @param {Json} [initial]
 */
export function keeperButton(scene, id, type, words, initial = {}, kind = "small") {
  return (
    keeps(scene, id, type) &&
    commandButton(scene, type, words, { initial: { target: id, ...initial }, kind })
  );
}

/** Counters with a maximum. @param {Scene} scene @param {string} id @param {Character} sheet */
export function poolsView(scene, id, sheet) {
  return Object.entries(sheet.counters ?? {}).map(([name, { value, max }]) => {
    const why = () => openHistory(scene, id, `counters.${name}`, name);
    const spending = { target: id, counter: name, by: -1 };
    return (
      Boolean(max) &&
      h(".pool", { key: name },
        meter(name, value, max ?? 0, { kind: "counter", why }),
        value > 0 && keeps(scene, id, "SetCounter") && spendButton(scene, name, "SetCounter", spending),
      )
    );
  });
}

/** The rest, and the items. @param {Scene} scene @param {string} id @param {Character} sheet */
export function belongingsView(scene, id, sheet) {
  const counters = Object.entries(sheet.counters ?? {}).filter(([, { max }]) => !max);
  const carried = Object.entries(sheet.items ?? {}).map(([item, { count }]) => {
    const { name = item, effect = null } = definitionOf(scene.state, item) ?? {};
    const words = count > 1 ? `${name} × ${count}` : name;
    const use = effect && useButton(scene, id, item, [h("small", null, "Use"), " ", words], "ability usable");
    return { item, count, words, use };
  });
  const usable = carried.filter(({ use }) => use).slice(0, MOST_AT_HAND);
  const items = carried.filter((each) => !usable.includes(each));
  const atHand = items
    .filter(({ count }) => keeps(scene, id, "TakeItem") && (count > 1 || items.length <= MOST_AT_HAND))
    .slice(0, MOST_AT_HAND);
  const rest = items.filter((each) => !atHand.includes(each));
  return [
    h(".abilities", null,
      counters.map(([counter, { value }]) => {
        const words = [counter, " ", h("small", null, value.toLocaleString("en"))];
        return (
          keeperButton(scene, id, "SetCounter", words, { counter }, "ability counter") ||
          h("span.ability.counter", null, words)
        );
      }),
      usable.map(({ use }) => use),
      atHand.map(({ item, words }) =>
        h("span.ability.item", { key: item },
          words,
          spendButton(scene, item, "TakeItem", { target: id, item }),
        ),
      ),
    ),
    rest.length > 0 && h("p.hint.carried", null, rest.map(({ words }) => words).join(", ")),
  ];
}

/** How many shots there are left. @param {Scene} scene @param {Character} sheet @param {string} supply */
export function supplyOf({ state }, sheet, supply) {
  const { id = supply, name = supply } = definitionOf(state, supply) ?? {};
  const items = Object.entries(sheet.items ?? {}).filter(([item]) => [id, name].map(plainly).includes(plainly(item)));
  const counter = Object.entries(sheet.counters ?? {}).find(([each]) => plainly(each) === plainly(supply));
  return items.reduce((sum, [, { count }]) => sum + count, Math.max(counter?.[1].value ?? 0, 0));
}

/** @param {Scene} scene @param {string} item */
function aboutItem({ state }, item) {
  const { effect, description } = definitionOf(state, item) ?? {};
  return [effect && hint(effectInWords(effect)), description && hint(description)];
}

/** @param {Scene} scene @param {string} id @param {Character} sheet */
function attackRows(scene, id, sheet) {
  return Object.entries(sheet.attacks ?? {}).map(([name, attack]) => ({
    name,
    words: [
      `${attack.damage}${attack.ranged ? ", ranged" : ""}${attack.spends ? `, spends ${attack.spends}` : ""}`,
      attack.effect && hint(`On a hit: ${effectInWords(attack.effect)}`),
    ],
    tools:
      can(scene, id, "SaveAttack") &&
      commandButton(scene, "SaveAttack", "Change", { fixed: { character: id, name }, initial: attack, title: name, kind: "small" }),
  }));
}

/** @param {string} title @param {Content} tools @param {Content} content */
function part(title, tools, content) {
  return (
    (tools || content) &&
    h("section.kept", { "aria-label": title },
      h(".heading", null, h("h3", null, title), tools),
      content,
    )
  );
}

/** @param {{name: string, words: Content, tools: Content}[]} rows */
function rowsView(rows) {
  return (
    rows.length > 0 &&
    h("ul", null,
      rows.map(({ name, words, tools }) =>
        h("li", { key: name, "aria-label": name },
          h("div", null, h("b", null, name), " ", words),
          h(".buttons", null, tools),
        ),
      ),
    )
  );
}

/** All of it, for the whole sheet. @param {Scene} scene @param {string} id @param {Character} sheet */
export function keptView(scene, id, sheet) {
  const { table, state } = scene;
  /** @param {string} type @param {Content} words @param {Json} [initial] */
  const keep = (type, words, initial) => keeperButton(scene, id, type, words, initial);
  /** @param {string} under @param {string} name */
  const why = (under, name) =>
    button("Why?", () => openHistory(scene, id, `${under}.${name}`, name), "small quiet");
  const counters = Object.entries(sheet.counters ?? {}).map(([counter, { value, max }]) => ({
    name: counter,
    words: `${value.toLocaleString("en")}${max === null ? "" : ` / ${max.toLocaleString("en")}`}`,
    tools: [
      keep("SetCounter", "Change", { counter }),
      keep("RemoveCounter", "Remove", { counter }),
      why("counters", counter),
    ],
  }));
  const items = Object.entries(sheet.items ?? {}).map(([item, { count, note }]) => ({
    name: item,
    words: [`× ${count}`, aboutItem(scene, item), note && hint(note)],
    tools: [
      useButton(scene, id, item, "Use", "small"),
      keep("GiveItem", "More", { item }),
      keep("TakeItem", "Take", { item }),
      keep("PassItem", "Pass", { item }),
      why("items", item),
    ],
  }));
  const secret = own(state.gm_notes, id);
  /** @param {boolean} gm @param {string | null | undefined} notes */
  const write = (gm, notes) =>
    keeps(scene, id, "SetNotes") &&
    button(
      [icon("pen"), "Write"],
      () =>
        openCommand(table, "SetNotes", {
          title: gm ? `The GM’s notes on ${sheet.name}` : `${sheet.name}’s notes`,
          fixed: { targets: [id], secret: gm },
          initial: { notes },
        }),
      "small",
    );
  return [
    part("Saved attacks", null, rowsView(attackRows(scene, id, sheet))),
    part("Counters", keep("SetCounter", [icon("plus"), "New counter"]), rowsView(counters)),
    part("Items", keep("GiveItem", [icon("plus"), "New item"]), rowsView(items)),
    part("Notes", write(false, sheet.notes), sheet.notes && h("p", null, sheet.notes)),
    table.isGm && part("For the GM alone", write(true, secret), secret && h("p", null, secret)),
  ];
}

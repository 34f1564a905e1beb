/** Sheets, health and the clock. */
/** @import {PackConsole} from "/console/pack.js" */
/** @import {Parts, Scene} from "./types.js" */
import { commandButton, h } from "/console/pack.js";
import { sheetRules } from "./attributes.js";
import { clockView, gameTime } from "./clock.js";
import { compactParty } from "./compact.js";
import { FORMS } from "./forms.js";
import { ITEM_FORMS, itemsView } from "./items.js";
import { LOAN_FORMS, plays } from "./loans.js";
import { PartyPage } from "./page.js";
import { TEMPLATE_FORMS, templatesView } from "./templates.js";

const TIMES = /^\/(clock|characters\/[^/]+\/\w+_at)$/;

/** @param {Scene} scene @param {string} member */
function playedBy({ state }, member) {
  const played = Object.values(state.characters).filter((sheet) => plays(member, sheet));
  const names = played.map(({ name, borrower }) => (borrower ? `${name} (on loan)` : name));
  return played.length > 0 && ` · plays ${names.join(", ")}`;
}

/** @param {Scene} scene @param {string} member whose seat is about to be closed */
function leftBehind(scene, member) {
  const { characters } = scene.state;
  const targets = Object.keys(characters).filter((id) => characters[id].owner === member);
  const names = targets.map((id) => characters[id].name).join(", ");
  return (
    targets.length > 0 &&
    h("p", null,
      `${names} will go to the GM. `,
      commandButton(scene, "HandOverCharacter", "Hand to someone else", {
        initial: { targets },
        kind: "small",
      }),
    )
  );
}

/** @param {Scene["state"]} state @param {string} id @param {boolean} twin */
function tellApart({ characters, members }, id, twin) {
  const { owner, hp, max_hp: most } = characters[id];
  const signs = [owner && `${members[owner]?.name}’s`, most && `${hp} / ${most}`];
  return twin && signs.filter(Boolean).join(", ");
}

/** @type {PackConsole<Parts>} */
export default {
  tabs: [
    {
      name: "Party",
      icon: "party",
      page: () => new PartyPage(),
      empty: (state) => Object.keys(state.characters).length === 0,
    },
  ],
  sections: {
    bar: clockView,
    moment: ({ state }) => ` · ${gameTime(state.clock)}`,
    member: playedBy,
    "member.leaving": leftBehind,
    "party.below": (scene) => [templatesView(scene), itemsView(scene)],
    "compact.party": compactParty,
  },
  forms: { ...FORMS, ...ITEM_FORMS, ...LOAN_FORMS, ...TEMPLATE_FORMS },
  kinds: {
    character: { key: "characters", all: (state) => state.characters, about: tellApart },
    item: { key: "items", all: (state) => state.items },
    template: { key: "templates", all: (state) => state.templates ?? {} },
  },
  labelsFor: (state) =>
    Object.fromEntries(sheetRules(state).attributes.map(({ key, label }) => [key, label])),
  labels: {
    actions: "Actions a round",
    condition_effects: "From a condition",
    direct: "Straight to hit points",
    gm_notes: "Notes for the GM alone",
    hp: "Hit points",
    max: "Most",
    max_hp: "Most hit points",
    max_sdc: "Most S.D.C.",
    players_keep_sheets: "Players keep their own sheets",
    rest_heals_hp: "Hit points for a day’s rest",
    rest_heals_sdc: "S.D.C. for a day’s rest",
    sdc: "S.D.C.",
  },
  rolls: ["damage"],
  news: {
    mine: ({ table, state: { characters } }) =>
      Object.keys(characters).filter((id) =>
        characters[id].owner ? plays(table.you.id, characters[id]) : table.isGm,
      ),
    routine: ["TimePassedUnseen"],
  },
  changes: {
    hidden: (path) => /^\/characters\/[^/]+\/(derived|attribute_bonuses|condition_ends|condition_turns)/.test(path),
    unspoken: ["attributes"],
    typed: ["skills", "attacks", "counters", "items", "condition_modifiers", "condition_effects"],
    told: (value, path) => (TIMES.test(path) ? gameTime(value) : undefined),
  },
};

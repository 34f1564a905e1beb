/** The rolls that the GM has called for, and the blind ones that wait to take effect. */
/** @import {Call, Scene, BlindSave} from "./types.js" */
import { answerButton, briefOdds, commandButton, h, icon, iconButton, openCommand } from "/console/pack.js";

/** Each button's odds cost a preview. */
const MOST_WITH_ODDS = 6;

/** @param {Scene} scene @param {Call} call @param {number} index */
function callView({ table, state }, { id, character, name, what, round, blind }, index) {
  const args = { character, call: id };
  const withOdds = round === null && (table.isGm || !blind) && index < MOST_WITH_ODDS;
  return h(".hit.call", { key: `${id} ${character}`, role: "group", "aria-label": `Roll by ${name}` },
    icon("die"),
    h("p", null, h("b", null, name), ` is asked to roll ${what}.`,
      blind && " It is blind: only the GM sees how it goes.",
    ),
    state.actions.commands.includes("AnswerCall") &&
      h(".buttons", null,
        answerButton(table,
          [table.isGm ? "Roll for them" : "Roll", " ", withOdds && briefOdds(table, "AnswerCall", args)],
          "AnswerCall",
          args,
          table.isGm ? "" : "primary",
        ),
        table.isGm && answerButton(table, "Withdraw", "CancelCall", args, "quiet"),
        table.mayEnterDice &&
          (table.isGm || !blind) &&
          iconButton("more", "Roll real dice", () =>
            openCommand(table, "AnswerCall", {
              fixed: args,
              title: `${name}: roll ${what}`,
              unfolded: true,
            }),
          ),
      ),
  );
}

/** @param {Scene} scene @param {BlindSave} save */
function withheldView({ table, state }, { character, name, effect }) {
  return h(".hit.call", { key: character, role: "group", "aria-label": `Blind save by ${name}` },
    icon("die"),
    h("p", null, "By a blind save, ", h("b", null, name), ` ${effect}. The table sees that once you apply it.`),
    state.actions.commands.includes("SettleBlindSave") &&
      h(".buttons", null,
        answerButton(table, "Apply it", "SettleBlindSave", { character, apply: true }, "primary"),
        answerButton(table, "Let it go", "SettleBlindSave", { character, apply: false }, "quiet"),
      ),
  );
}

/** @param {Scene} scene */
export function callsView(scene) {
  const { calls, withheld } = scene.state;
  return [
    ...withheld.map((save) => withheldView(scene, save)),
    ...calls.map((call, index) => callView(scene, call, index)),
  ];
}

/** @param {Scene} scene */
export function askButton(scene) {
  const { characters } = scene.state;
  const targets = Object.keys(characters).filter(
    (id) => characters[id].owner && characters[id].status !== "dead" && !characters[id].object,
  );
  return commandButton(scene, "AskForCheck", [icon("die"), "Ask for a check"], {
    initial: { targets },
    kind: "small",
  });
}

/** Disputes, their evidence and their rulings. */
/** @import {Table} from "../table/table.js" */
/** @import {Dispute, Json} from "../table/types.js" */
import { commandButton } from "../forms/command.js";
import { commitLines } from "../log/lines.js";
import { nameOf } from "../table/names.js";
import { linked } from "../timeline/links.js";
import { h } from "../ui/dom.js";
import { badge, button, callout, emptyState, whenLoaded } from "../ui/widgets.js";

/** @type {Record<string, string>} */
const REMEDIES = { undo: ", and undone", reroll: ", and rolled again" };
const MOST_SHOWN = 50;

/** @param {string} ruling @param {boolean} isRoll */
function rulingWords(ruling, isRoll) {
  return `The ${isRoll ? "roll" : "line"} ${ruling === "upheld" ? "stands" : "is overturned"}`;
}

/**
 * @param {Table} table
 * @param {Dispute & Json} dispute with what became of its remedy, where the server has said
 * @param {(roll: number) => void} openRoll
 * @param {boolean} [live] false in the past, where nothing can be ruled on
 */
export function disputeView(table, dispute, openRoll, live = true) {
  const { seq, roll, member, reason, ruling, note, remedy } = dispute;
  const { remedy_undone: lapsed, new_rolls: rolls = [] } = dispute;
  const subject = roll ? `roll ${roll}` : `line ${seq}`;
  return h(".dispute", null,
    h("h3", null,
      linked(`${nameOf(table.state, "member", member)} disputes ${subject} `),
      ruling
        ? badge(rulingWords(ruling, Boolean(roll)) + (remedy && lapsed === false ? REMEDIES[remedy] : ""))
        : badge("Awaits a ruling", "warn"),
    ),
    h("blockquote", null, linked(reason)),
    note && h("p", null, h("b", null, table.state.for_two ? "Agreed: " : "The GM: "), linked(note)),
    lapsed && callout("The GM has since undone this ruling’s remedy."),
    rolls.length > 0 &&
      h("p", null,
        lapsed ? "The new dice, now undone: " : "The new dice: ",
        rolls.map((/** @type {number} */ each) => [
          button(`Roll ${each}`, () => openRoll(each), "link"),
          " ",
        ]),
      ),
    live &&
      !ruling &&
      commandButton(table.scene, "RuleOnDispute", "Rule on it…", {
        fixed: { seq },
        title: `Rule on ${subject}`,
        kind: "primary small",
      }),
  );
}

/** The line itself. Its case, or its link, has what came of it. @param {Json} dispute */
function disputed({ seq, events = [] }) {
  return events.filter((/** @type {Json} */ event) => event.seq === seq);
}

/** @param {Table} table @param {(roll: number) => void} openRoll */
export function disputesView(table, openRoll) {
  const all = table.state.disputes;
  if (all.length === 0)
    return emptyState("scales", "Nothing is in dispute",
      "To doubt a roll, click its dice in the log. Any other line has a menu beside it.",
    );
  const older = all.slice(0, -MOST_SHOWN);
  return whenLoaded(table.read("/disputes", { after: older.at(-1)?.opened_at }), ({ disputes }) =>
    h("ol.entries", null,
      [...older, ...disputes, ...all.slice(older.length + disputes.length)]
        .reverse()
        .map((/** @type {Dispute & Json} */ dispute) =>
          h("li", { key: dispute.opened_at },
            disputeView(table, dispute, openRoll),
            commitLines(disputed(dispute), { openRoll }),
          ),
        ),
    ),
  );
}

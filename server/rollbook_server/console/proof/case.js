/** A roll's case: its working, its proof, its receipt, and any dispute about it. */
/** @import {Table} from "../table/table.js" */
/** @import {Dispute, Json, Modifier, StoryItem, Viewpoint} from "../table/types.js" */
import { addedBy, facesOf, hasSum, sumOf, unitOf } from "../dice/sum.js";
import { toneOf } from "../dice/odds.js";
import { commandButton } from "../forms/command.js";
import { itemView } from "../log/lines.js";
import { nameOf } from "../table/names.js";
import { told } from "../timeline/changes.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { openDialog } from "../ui/overlays.js";
import { Remote } from "../ui/remote.js";
import { badge, button, callout, whenLoaded } from "../ui/widgets.js";
import { label, signed, spaced, wallTime } from "../ui/words.js";
import { checkFile, findingView } from "./check.js";
import { disputeView } from "./disputes.js";
import { triesView, witnessedView } from "./witnesses.js";

/** @param {Json} record */
export function rollMarks({ secret, revealed_at: revealed, source, overridden, undone, retold, replaces }) {
  return h("span.badges", null,
    secret && badge(revealed ? "Revealed" : "Secret"),
    source === "entered" && badge("Real dice", "warn"),
    overridden && badge("Override", "warn"),
    undone && badge(retold ? "Played again" : "Undone"),
    replaces && badge(`Replaces roll ${replaces}`, "warn"),
  );
}

/** @param {Json} record of a sealed roll */
export function sealedWords({ shown }) {
  if (!shown) return "A secret roll.";
  return `A correction has retold roll ${shown.roll} in secret, and kept faces of it. That one was revealed: ${shown.text}`;
}

/**
 * Its command as the story now tells it.
 * @param {Table} table @param {Json} found @param {Viewpoint} viewpoint @param {(roll: number) => void} openRoll
 */
function standingView(table, { record, given_at: at }, { as }, openRoll) {
  if (at === null) return null;
  const asked = { after: at - 1, before: at + 1, as };
  const { value } = table
    .remote(`story at ${at} ${as}`)
    .ask(table.version, () => table.client.get("/story", asked));
  /** @type {StoryItem | undefined} */
  const item = value?.story[0];
  if (!item) return value && record.undone && !record.retold && callout("This roll was taken back, and does not count.", "");
  return h("section", { "aria-label": "As it stands" },
    h("h3", null, record.undone ? "What stands in its place" : "What came of it"),
    itemView(item, record.undone ? openRoll : undefined),
  );
}

/** What was asked for, without what was left off. @param {Table["state"]} state @param {Json} declared */
function declaredWords(state, { type, args }) {
  const parts = Object.entries(args).flatMap(([name, value]) => {
    const [what, words] = [label(name).toLowerCase(), told(state, value, "")];
    if (value === false || (words === "none" && value !== "none")) return [];
    if (value === true) return what;
    return name === "expression" ? words : `${what} ${words}`;
  });
  return [spaced(type), parts.join(", ")].filter(Boolean).join(": ");
}

/** @param {Table} table @param {Json} record */
function workingView({ state }, record) {
  const { who, purpose, expression, modifiers, total, checks, declared } = record;
  /** @param {string} name @param {import("../ui/dom.js").Content} value */
  const row = (name, value, kind = "") =>
    h("div", { class: kind }, h("dt", null, name), h("dd", null, value));
  const each = (/** @type {Modifier} */ { source, value }) => row(source, signed(value), "minor");
  return [
    h(".tray", null,
      h(".thrown", null,
        sumOf(record),
        h("span.caption", null, `${who}: ${expression} ${purpose}`),
      ),
    ),
    h("dl.working", null,
      row("Faces", facesOf(record).join(", ")),
      modifiers.map(each),
      hasSum(record) && row(unitOf(record) ? "Successes" : "Total", total, "sum"),
      record.sorted_as && row("Outcome", badge(label(record.sorted_as), toneOf(record.sorted_as))),
      checks.map((/** @type {Json} */ { target, verdict, ruled }) => [
        row(
          `Needs ${label(target.comparison).toLowerCase()}${target.against ? `, against ${target.against}` : ""}`,
          target.base,
        ),
        target.modifiers.map(each),
        target.modifiers.length > 0 &&
          row("In all", target.base + addedBy(target.modifiers), "sum"),
        row("Result", [
          badge(label(verdict), toneOf(verdict)),
          ruled && [" overridden to ", badge(label(ruled), toneOf(ruled))],
        ]),
      ]),
      declared &&
        row("Declared first", declaredWords(state, declared), "minor"),
      row("Rolled by", `${nameOf(state, "member", record.member)}, ${wallTime(record.time)}`,
        "minor",
      ),
    ),
  ];
}

/** @param {Table} table @param {number} roll @param {Viewpoint} [viewpoint] */
export function openCase(table, roll, viewpoint = {}) {
  /** @type {Remote<import("./check.js").Finding>} */
  const check = new Remote();
  const eyes = viewpoint.as ? `?as=${encodeURIComponent(viewpoint.as)}` : "";
  const receipt = `/rolls/${roll}/receipt${eyes}`;
  const live = viewpoint.at === undefined;
  const openRoll = (/** @type {number} */ other) => openCase(table, other, viewpoint);
  openDialog(`Roll ${roll}`, () =>
    whenLoaded(table.read(`/rolls/${roll}`, viewpoint), (found) => {
      const { record, disputes, revealable, remedies } = found;
      const remedied = (/** @type {Dispute} */ dispute) =>
        remedies.find((/** @type {Dispute} */ each) => each.opened_at === dispute.opened_at);
      const fixed = { roll };
      const awaited = disputes.some((/** @type {Dispute} */ dispute) => !dispute.ruling);
      return [
        record.shown && callout(sealedWords(record)),
        record.sealed
          ? callout(
              revealable
                ? "This roll was made in secret. It cannot be changed, and can be checked once the GM reveals it."
                : "This roll was made in secret before the session was forked, and can be revealed only there.",
              "",
            )
          : workingView(table, record),
        rollMarks(record),
        live && standingView(table, found, viewpoint, openRoll),
        disputes.map((/** @type {Dispute} */ dispute) => disputeView(table, remedied(dispute) ?? dispute, openRoll, live)),
        // A receipt is of today, and may hold what was revealed after a past line.
        (live || !revealable) &&
          findingView(
            check.ask([record.revealed_at, table.connections], () => checkFile(table, receipt)),
            table.client.seq,
          ),
        witnessedView(table, record, check.value),
        triesView(check.value),
        h(".buttons.end", null,
          (live || !revealable) && button([icon("download"), "Save the receipt"], () =>
            table.download(receipt, `roll-${roll}.json`),
          ),
          live &&
            revealable &&
            commandButton(table.scene, "RevealRoll", "Reveal…", {
              fixed,
              title: `Reveal roll ${roll}`,
            }),
          live &&
            !awaited &&
            commandButton(table.scene, "OpenDispute", [icon("scales"), "Dispute…"], {
              fixed,
              title: `Dispute roll ${roll}`,
            }),
        ),
      ];
    }),
  );
}

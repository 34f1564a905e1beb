/** How the story's items and the log's lines are drawn. */
/** @import {Content} from "../ui/dom.js" */
/** @import {LogEvent, StoryItem} from "../table/types.js" */
import { named } from "../dice/die.js";
import { diceOf } from "../dice/sum.js";
import { toneOf } from "../dice/odds.js";
import { toneFromPacks } from "../pack-support/registry.js";
import { linked } from "../timeline/links.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { badge, button, folded, hint } from "../ui/widgets.js";
import { counted } from "../ui/words.js";
import { noteView } from "./note.js";

/** These keep the record straight, so a list of raw lines passes over them. */
const BOOKKEEPING = [
  "CommandGiven",
  "CommandRetold",
  "CommandsKept",
  "DiceUsed",
  "SeedKept",
  "SeedsCommitted",
  "RollsSetAside",
  "CardsDrawn",
  "SecretGlimpsed",
  "Intervened",
  "WitnessArrived",
  "WitnessLeft",
  "CommandWaiting",
  "RollDeclared",
];
/**
 * The kinds of intervention that a line does not make plain by itself.
 * @type {Record<string, string>}
 */
const MARKS = {
  override: "Override",
  entered_dice: "Real dice",
  edit: "By hand",
  for_another: "For someone else",
};

const MOST_LINES = 12;
const MOST_FOLDED = 500;

/** @typedef {((roll: number) => void) | undefined} OpenRoll */

/** @param {LogEvent} event */
export function tells(event) {
  return !event.sealed && !BOOKKEEPING.includes(event.type);
}

/**
 * A sealed line does not say whose it is, so it stays with the lines before it.
 * @param {LogEvent[]} events
 */
export function commitsOf(events) {
  /** @type {LogEvent[][]} */
  const commits = [];
  for (const event of events) {
    const commit = commits.at(-1);
    const opener = commit?.find((each) => !each.sealed);
    const follows =
      !opener ||
      event.sealed ||
      (event.command === opener.command && event.type !== "CommandGiven");
    if (commit && follows) commit.push(event);
    else commits.push([event]);
  }
  return commits;
}

/** @param {LogEvent} event @param {OpenRoll} openRoll */
export function lineView(event, openRoll) {
  const { seq, sealed, undone, retold, type, data, text } = event;
  if (sealed)
    return h("p.line.aside", { key: seq }, icon("lock"), linked(` Line ${seq} is sealed.`));
  if (type === "NoteAdded") return h(".line.note", { key: seq }, h(".words", null, noteView(text, data.note)));
  const dice = type === "DiceRolled" && diceOf(data);
  const outcome = data.outcome ?? data.sorted_as;
  const tone = outcome && (toneFromPacks(event) ?? toneOf(outcome));
  const aside = retold || !tells(event);
  return h("p.line",
    {
      key: seq,
      class: [undone && !retold && "undone", !retold && tone, aside && "aside"],
    },
    dice &&
      (openRoll
        ? button(named(dice, `Case of roll ${data.roll}`), () => openRoll(data.roll), "roll", {
            title: `Case of roll ${data.roll}`,
          })
        : dice),
    h("span.words", null, linked(text)),
    undone && [" ", badge(retold ? "played again later" : "undone")],
  );
}

/**
 * Raw lines, as the server marks them, without the bookkeeping.
 * @param {LogEvent[]} commit
 * @param {{openRoll?: (roll: number) => void}} options
 * @returns {Content[]} empty if it has nothing to tell
 */
export function commitLines(commit, { openRoll }) {
  return fewLines(commit.filter(tells), openRoll);
}

/** @param {LogEvent[]} events @param {OpenRoll} openRoll @returns {Content[]} */
function fewLines(events, openRoll) {
  const lines = events.slice(0, MOST_FOLDED).map((event) => lineView(event, openRoll));
  if (lines.length <= 2 * MOST_LINES) return lines;
  return [
    lines.slice(0, MOST_LINES),
    folded(counted(events.length - MOST_LINES, "more line"),
      lines.slice(MOST_LINES),
      events.length > MOST_FOLDED && hint(`…and ${events.length - MOST_FOLDED} more.`),
    ),
  ];
}

/** @param {StoryItem} item @param {OpenRoll} openRoll @returns {Content} */
export function itemView(item, openRoll) {
  const { seq, notice, undone, changed, events } = item;
  const marks = [
    ...item.marks.filter((kind) => kind in MARKS).map((kind) => badge(MARKS[kind], "warn")),
    item.app_name && badge(`Through ${item.app_name}`),
    changed && badge("Changed by a correction", "warn"),
    undone && badge("undone"),
  ].filter(Boolean);
  return h(".item", { key: seq, class: [notice && "notice-line", undone && "undone"], "data-seq": seq },
    notice && notice !== "secret_roll"
      ? h("p.line", null, h("span.words", null, linked(item.text)))
      : events[0]?.type === "SecretsOpened"
        ? openedLines(events, openRoll)
        : fewLines(events, openRoll),
    item.sealed_rolls.length > 0 && sealedRolls(item.sealed_rolls, openRoll),
    marks.length > 0 && h("p.marks", null, marks),
  );
}

/** One command's items, such as an attack and its secret rolls. @param {StoryItem[]} items */
export function byCommand(items) {
  /** @type {StoryItem[][]} */
  const groups = [];
  for (const item of items) {
    const group = groups.at(-1);
    if (group?.[0].command === item.command && group[0].member === item.member) group.push(item);
    else groups.push([item]);
  }
  return groups;
}

/** @param {number[]} rolls @param {OpenRoll} openRoll */
function sealedRolls(rolls, openRoll) {
  return h("p.line.aside", null,
    icon("lock"),
    h("span.words", null,
      rolls.map((roll, index) => [index ? ", " : " ", button(`Roll ${roll}`, () => openRoll?.(roll), "link")]),
      rolls.length > 1 ? " were made in secret." : " was made in secret.",
    ),
  );
}

/** @param {LogEvent[]} events the heading first @param {OpenRoll} openRoll */
function openedLines(events, openRoll) {
  /** @type {string[]} */
  const told = events.flatMap(({ type, data }) => (type === "RollsRevealed" ? data.told : []));
  const line = (/** @type {string} */ text) => {
    const [name, roll] = /^Roll (\d+)/.exec(text) ?? [];
    return h("p.line", null,
      h("span.words", null,
        name && openRoll ? [button(name, () => openRoll(Number(roll)), "link"), text.slice(name.length)] : linked(text),
      ),
    );
  };
  return [lineView(events[0], openRoll), told.length > 0 && folded("What was opened", told.map(line))];
}

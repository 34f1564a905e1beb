/** Finds the command to correct, anywhere in the story. */
/** @import {Field, Spec} from "../forms/types.js" */
/** @import {Peek} from "../forms/types.js" */
/** @import {Table} from "../table/table.js" */
/** @import {Json, LogEvent} from "../table/types.js" */
/** @import {Choice} from "../ui/widgets.js" */
/**
 * @typedef {object} Correctable
 * @property {string} id where it was first given, since two members may give one `command` id
 * @property {string} command
 * @property {string} member
 * @property {string} type
 * @property {Json} args
 * @property {string[]} faces those that were entered from real dice
 * @property {string} words
 */
import { facesOf } from "../dice/sum.js";
import { h } from "../ui/dom.js";
import { Remote } from "../ui/remote.js";
import { callout, hint, input, labelled, select } from "../ui/widgets.js";
import { spaced } from "../ui/words.js";
import { lineLink } from "./links.js";

export const LONGEST_SEARCH = 200;
const MOST_LISTED = 50;
const LONGEST_TOLD = 90;

/** What each open form has picked, for its other fields. @type {WeakMap<Peek, Correctable>} */
const picks = new WeakMap();

/** @param {Peek} peek */
export function pickedIn(peek) {
  return picks.get(peek);
}

/** @param {Json} item of the story @returns {Correctable} */
function correctable({ seq, command, member, by, type, args, ...item }) {
  /** @type {LogEvent[]} */
  const events = item.events;
  const { text } = events.find((event) => event.type !== "DiceRolled") ?? events[0];
  const told = text.length > LONGEST_TOLD ? `${text.slice(0, LONGEST_TOLD)}…` : text;
  const faces = events.flatMap(({ type, data }) =>
    type === "DiceRolled" && data.source === "entered" ? facesOf(data) : [],
  );
  const words = `Line ${seq}: ${by}, ${spaced(type)}. ${told}`;
  return { id: `${seq}`, command, member, type, args, faces, words };
}

/**
 * The game commands in effect up to a line, latest first.
 * @param {Table} table
 * @param {number} line
 * @param {number} limit
 * @param {string} [q] words that each must hold
 * @returns {Promise<Correctable[]>}
 */
export async function correctableUpTo({ client }, line, limit, q) {
  const { story } = await client.get("/story", { game: true, before: line + 1, limit, q });
  return story.map(correctable).reverse();
}

/**
 * Its `initial` is `{picked, settled}`. One that is settled offers no other.
 * @param {Spec} spec
 * @returns {Field}
 */
export function commandPicker({ table, title, peek, initial = {} }) {
  /** @type {Remote<Correctable[]>} */
  const found = new Remote();
  let words = "";
  let upTo = "";
  picks.set(peek, initial.picked);
  const view = () => {
    const line = /^\d+$/.test(upTo) ? Math.min(Number(upTo), table.seq) : table.seq;
    const { value, error } = found.ask([words, line, table.version], () =>
      correctableUpTo(table, line, MOST_LISTED + 1, words),
    );
    const picked = picks.get(peek);
    const listed = value?.slice(0, MOST_LISTED) ?? [];
    const offered = [picked ?? []].flat().filter(({ id }) => !listed.some((each) => each.id === id));
    offered.push(...listed);
    /** @type {Choice[]} */
    const choices = offered.map((each) => [each.id, each.words]);
    const pick = (/** @type {string} */ id) => {
      const chosen = offered.find((each) => each.id === id);
      return chosen ? picks.set(peek, chosen) : picks.delete(peek);
    };
    return [
      labelled("Find by its words",
        input(words, (text) => (words = text), { type: "search", maxlength: LONGEST_SEARCH }),
      ),
      labelled("Up to line",
        input(upTo, (text) => (upTo = text), { type: "number", min: 1, placeholder: table.seq }),
        "narrow",
      ),
      labelled(title,
        select([["", "Choose…"], ...choices], picked?.id ?? "", pick, { required: true }),
        "wide",
      ),
      h("div.wide", null,
        error && callout(error, "bad"),
        hint(
          picked && ["See ", lineLink(Number(picked.id), `line ${picked.id}`), " on the timeline. "],
          value?.length === 0 && "No command is found. A search is for the starts of words, all of them.",
          Number(value?.length) > MOST_LISTED &&
            `The latest ${MOST_LISTED} are listed. For an earlier one, give its words or its line.`,
        ),
      ),
    ];
  };
  return { read: () => picks.get(peek)?.command, view: initial.settled ? () => null : view };
}

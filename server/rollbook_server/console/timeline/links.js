/** A line's number, wherever it is written, leads to that line on the timeline. */
/** @import {Content} from "../ui/dom.js" */
import { button } from "../ui/widgets.js";

/** Such as "line 12", "lines 12 to 15", "line 12, 40" or a verifier's "entry 12". */
const MENTION = /(\b(?:lines?|entry) \d{1,15}\b(?:(?:,| to) \d{1,15}\b)*)/i;
const BETWEEN = /(, | to )/;

/** @type {(seq: number) => unknown} */
let follow = () => {};

/** @param {(seq: number) => unknown} show */
export function followLinksWith(show) {
  follow = show;
}

/** @param {number} seq @param {string} [words] */
export function lineLink(seq, words = `Line ${seq}`) {
  return button(words, () => follow(seq), "link line-link", {
    role: "link",
    title: "See it on the timeline",
  });
}

/**
 * The text, with a link for each line's number in it.
 * @param {string} text
 * @param {number} [end] where the log ends, if the text may name a line that it lacks
 * @returns {Content}
 */
export function linked(text, end = Infinity) {
  return text.split(MENTION).map((part, index) => (index % 2 ? links(part, end) : part));
}

/** @param {string} mention @param {number} end */
function links(mention, end) {
  return mention.split(BETWEEN).map((part, index) => {
    const seq = Number(part.split(" ").at(-1));
    return index % 2 || seq > end ? part : lineLink(seq, part);
  });
}

/** A note as its writer laid it out: in paragraphs, with links that can be followed. */
/** @import {Content} from "../ui/dom.js" */
import { linked } from "../timeline/links.js";
import { h } from "../ui/dom.js";

/** All that the server joins with spaces, to make an event's text one line. */
// eslint-disable-next-line no-control-regex
const LINE_BREAK = /\r\n|[\n-\r\x1c-\x1e\x85\u2028\u2029]/g;
/** It takes brackets only in pairs, and no stop at its end. */
const ADDRESS =
  /(\bhttps?:\/\/(?:[.,:;!?'’…*]*(?:[^\s\p{C}<>"“”«»()[\].,:;!?'’…*]|\([^\s\p{C}<>"()]*\)))+)/iu;

/** Its words are the address itself, so it cannot pass for another. @param {string} address */
function webLink(address) {
  return h("a", { href: address, target: "_blank", rel: "noopener noreferrer" }, address);
}

/**
 * @param {string} note
 * @param {string} [lead] the words before it, such as who wrote it
 * @param {(text: string) => Content} [words] how the text between its links is drawn
 */
export function paragraphs(note, lead = "", words = (text) => text) {
  return note.replace(LINE_BREAK, "\n").trim().split(/\n\s*\n/).map((paragraph, at) =>
    h("p.paragraph", null,
      at === 0 && lead,
      paragraph.split(ADDRESS).map((part, index) => (index % 2 ? webLink(part) : words(part))),
    ),
  );
}

/** @param {string} text a NoteAdded's, which ends with its note on one line @param {string} note */
export function noteView(text, note) {
  const flat = note.replace(LINE_BREAK, "\n").replace(/\n$/, "");
  return paragraphs(note, text.slice(0, text.length - flat.length), linked);
}

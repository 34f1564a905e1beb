// Bytes as strict UTF-8. Text is taken as it comes.
import { Malformed } from "./unsound.js";

/** @typedef {string | Uint8Array | ArrayBuffer} Contents */

const BRACE = 0x7b;
const UTF8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const OPENING = /^[ \t\r\n]*(?:`{3,}|~{3,})[ \t]*[A-Za-z0-9]*/;

/** @type {(file: Contents) => string | Uint8Array} */
export function withoutMark(file) {
  if (typeof file === "string") return file.replace(/^\ufeff/, "");
  const bytes = ArrayBuffer.isView(file) ? file : new Uint8Array(file);
  return bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? bytes.subarray(3) : bytes;
}

/** @param {string | Uint8Array} part */
export function decoded(part) {
  if (typeof part === "string") return unfenced(part);
  try {
    return unfenced(UTF8.decode(part));
  } catch {
    const marked = part[0] + part[1] === 0xff + 0xfe;
    throw new Malformed(marked ? "is UTF-16, and must be saved as UTF-8" : "is not UTF-8 text");
  }
}

/** Chat programs and forums want a code fence round a pasted file. @param {string} text */
function unfenced(text) {
  let end = text.length;
  while (end > 0 && " \t\r\n".includes(text[end - 1])) end--;
  const mark = ["```", "~~~"].find((fence) => text.endsWith(fence, end))?.[0];
  while (mark && text[end - 1] === mark) end--;
  return text.slice(0, end).replace(OPENING, "");
}

/**
 * The lines that hold more than a fence. They are left undecoded, so that a bad byte is blamed on its line.
 *
 * @param {Contents} file
 * @returns {Generator<{line: number, part: string | Uint8Array}, void>}
 */
export function* linesOf(file) {
  const whole = withoutMark(file);
  for (let start = 0, line = 1; start < whole.length; line++) {
    const found = typeof whole === "string" ? whole.indexOf("\n", start) : whole.indexOf(10, start);
    const end = found < 0 ? whole.length : found;
    const part = typeof whole === "string" ? whole.slice(start, end) : whole.subarray(start, end);
    if (!isBlank(part)) yield { line, part };
    start = end + 1;
  }
}

/** @type {(part: string | Uint8Array) => boolean} */
function isBlank(part) {
  if (typeof part === "string") return /^[ \t\r]*$/.test(unfenced(part));
  return part.every((byte) => byte < 128 && byte !== BRACE) && isBlank(UTF8.decode(part));
}

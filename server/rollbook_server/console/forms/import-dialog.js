/** A file that is dropped in, looked over, and only then imported. */
/** @import {Table} from "../table/table.js" */
/** @import {Json} from "../table/types.js" */
/** @import {Content} from "../ui/dom.js" */
/** @import {Choice} from "../ui/widgets.js" */
/**
 * @typedef {object} Importer
 * @property {string} title
 * @property {string} route
 * @property {string} invitation the words on its drop zone
 * @property {Content} help shown until there is a file
 * @property {(fileName: string) => Record<string, boolean | string>} query
 * @property {(found: Json, lookAgain: () => unknown) => Content} preview
 * @property {(found: Json) => string} brings such as "2 characters", or "" for nothing
 */
import { h } from "../ui/dom.js";
import { explain } from "../ui/failures.js";
import { dropZone } from "../ui/files.js";
import { notify, openDialog } from "../ui/overlays.js";
import { button, callout, hint, labelled, select } from "../ui/widgets.js";

/** @type {Choice[]} */
const ENCODINGS = [
  ["", "Detect it"],
  ["utf-8", "Unicode (UTF-8)"],
  ["windows-1252", "Western European (Windows-1252)"],
  ["mac-roman", "Western European (Mac)"],
  ["cp850", "Western European (DOS)"],
  ["windows-1250", "Central European (Windows-1250)"],
  ["iso-8859-2", "Central European (ISO 8859-2)"],
  ["windows-1257", "Baltic (Windows-1257)"],
  ["windows-1251", "Cyrillic (Windows-1251)"],
  ["koi8-r", "Cyrillic (KOI8-R)"],
  ["windows-1253", "Greek (Windows-1253)"],
  ["windows-1254", "Turkish (Windows-1254)"],
  ["windows-1255", "Hebrew (Windows-1255)"],
  ["windows-1256", "Arabic (Windows-1256)"],
  ["windows-1258", "Vietnamese (Windows-1258)"],
  ["cp874", "Thai (Windows-874)"],
  ["cp932", "Japanese (Shift JIS)"],
  ["gb18030", "Simplified Chinese (GB18030)"],
  ["cp950", "Traditional Chinese (Big5)"],
  ["cp949", "Korean (Windows-949)"],
];

/** A workbook names its own encoding. @param {ArrayBuffer} bytes */
const isWorkbook = (bytes) => new TextDecoder().decode(bytes.slice(0, 4)) === "PK\x03\x04";

/** @param {string[]} notes */
function notesView(notes) {
  const items = notes.map((note) => h("li", null, note));
  return items.length > 0 && callout(h("ul", null, items));
}

/** @param {Table} table @param {Importer} importer @param {File} [dropped] one already at hand */
export function openImport(table, importer, dropped) {
  /** Kept, so that what is imported is what was shown. @type {ArrayBuffer | undefined} */
  let bytes;
  /** @type {Json | undefined} */
  let found;
  let fileName = "";
  let encoding = "";
  let failure = "";
  let busy = false;

  /** @param {boolean} preview */
  const send = (preview) => {
    const query = Object.entries({ ...importer.query(fileName), ...(encoding && { encoding }), preview });
    const search = new URLSearchParams(query.map(([key, value]) => [key, String(value)]));
    return table.client.post(`${importer.route}?${search}`, bytes);
  };
  /** @param {() => Promise<unknown>} work */
  const trying = async (work) => {
    [busy, failure] = [true, ""];
    await work().catch((error) => (failure = explain(error)));
    busy = false;
  };
  /** @param {File} [file] */
  const look = (file) =>
    trying(async () => {
      found = undefined;
      if (file) [bytes, fileName, encoding] = [await file.arrayBuffer(), file.name, ""];
      found = bytes && (await send(true));
    });
  /** @param {() => void} close */
  const bringIn = (close) =>
    trying(async () => {
      const brought = importer.brings(await send(false));
      close();
      notify(`Imported ${brought || "nothing new"}. One undo takes an import back.`);
    });
  /** @param {() => void} close */
  const offer = (close) => {
    const brings = found && importer.brings(found);
    return brings
      ? h(".buttons.end", null,
          button(`Import ${brings}`, () => bringIn(close), "primary", { disabled: busy }),
        )
      : found && hint("There is nothing new in this file.");
  };

  openDialog(
    importer.title,
    (close) => [
      dropZone(importer.invitation, look),
      !found && importer.help,
      failure &&
        h("div", { onmount: (element) => element.scrollIntoView({ block: "nearest" }) },
          callout(failure, "bad"),
        ),
      bytes &&
        !isWorkbook(bytes) &&
        labelled("Encoding",
          select(ENCODINGS, encoding, (chosen) => ((encoding = chosen), look()), { disabled: busy }),
        ),
      importer.preview(found ?? {}, () => look()),
      found && notesView(found.notes),
      offer(close),
    ],
    "sprawling",
  );
  return dropped && look(dropped);
}

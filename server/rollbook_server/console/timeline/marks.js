/** The lanes of the picture: evenings and fights as bars, and the other marks as pins. */
/** @import {Content} from "../ui/dom.js" */
/** @import {Stretch} from "./stretch.js" */
/** @typedef {{seq: number, kind: string, text: string}} Mark */
/** @typedef {{stretch: Stretch, at: number, go: (mark: Mark) => unknown}} Place */
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { button } from "../ui/widgets.js";

const PINS = [
  ["bookmark", "mark", "Bookmarks"],
  ["fall", "shatter", "Falls"],
  ["milestone", "spark", "Milestones"],
  ["dispute", "scales", "Disputes"],
  ["correction", "pen", "Corrections"],
];
// Pins that are closer than this share one, by the width of the screen in pixels.
const PIN_PIXELS = 56;
const MOST_NAMED = 8;

/** @param {string} name @param {string} picture @param {Content} content @param {string} [kind] */
export function lane(name, picture, content, kind = "") {
  return h(".lane", { key: name, class: kind, role: "group", "aria-label": name },
    h("small", { title: name }, icon(picture), h("span", null, name)),
    h(".rail", null, content),
  );
}

/** Each bar lasts until the next of these marks. @param {Mark[]} marks @param {Place} place */
function bars(marks, { stretch, go }) {
  return marks.flatMap((mark, index) => {
    const end = marks[index + 1]?.seq ?? Infinity;
    if (mark.kind === "fight_over" || end <= stretch.from + 1 || mark.seq > stretch.to) return [];
    return button(mark.kind === "evening" && h("span", null, mark.text.replace(/^Evening /, "")),
      () => go(mark),
      "span",
      {
        key: mark.seq,
        title: mark.text,
        "aria-label": mark.text,
        vars: { from: stretch.share(mark.seq - 1), to: stretch.share(end - 1) },
      },
    );
  });
}

/** A shared pin goes to each of its marks in turn. @param {Mark[]} marks @param {Place} place */
function pins(marks, { stretch, at, go }) {
  /** @type {Mark[][]} */
  const groups = [];
  for (const mark of marks.filter(({ seq }) => stretch.holds(seq))) {
    const group = groups.at(-1);
    const gap = group && stretch.share(mark.seq) - stretch.share(group[0].seq);
    if (group && Number(gap) < PIN_PIXELS / innerWidth) group.push(mark);
    else groups.push([mark]);
  }
  return groups.map((group) => {
    const words = group.slice(0, MOST_NAMED).map(({ text }) => text);
    if (group.length > MOST_NAMED) words.push(`…and ${group.length - MOST_NAMED} more.`);
    return button(group.length > 1 && group.length,
      () => go(group.find(({ seq }) => seq > at) ?? group[0]),
      "pin",
      {
        key: group[0].seq,
        title: words.join("\n"),
        "aria-label": `${group.length > 1 ? `${group.length} marks: ` : ""}${words.join(" ")}`,
        vars: { from: stretch.share(group[0].seq) },
      },
    );
  });
}

/** A lane with nothing in it is left out. @param {Mark[]} marks @param {Place} place */
export function lanesView(marks, place) {
  const of = (/** @type {string} */ kind) => marks.filter((mark) => mark.kind.startsWith(kind));
  /** @type {(name: string, picture: string, content: Content[], kind: string) => Content} */
  const filled = (name, picture, content, kind) =>
    content.length > 0 && lane(name, picture, content, kind);
  return [
    filled("Evenings", "moon", bars(of("evening"), place), "evenings"),
    filled("Fights", "swords", bars(of("fight"), place), "fights"),
    PINS.map(([kind, picture, name]) => filled(name, picture, pins(of(kind), place), `${kind}s`)),
  ];
}

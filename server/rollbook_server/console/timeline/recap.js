/** One evening as a story, to read on the page or to print. */
/** @import {Content} from "../ui/dom.js" */
/** @import {Table} from "../table/table.js" */
/** @import {Json} from "../table/types.js" */
/** @typedef {{kind: string, text: string, battle?: boolean}} Line */
/** @typedef {{seq: number, time: string, told: Line[], working: string[]}} Passage */
/** @typedef {{title: string, secrets: boolean, passages: Passage[], sheets: Json[]}} Recap */
/** @typedef {{kind: string, passages: Passage[]}} Part a note, a fight, or the play between them */
import { paragraphs } from "../log/note.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { openDialog } from "../ui/overlays.js";
import { Remote } from "../ui/remote.js";
import { button, callout, checkbox, folded, hint, whenLoaded } from "../ui/widgets.js";

const SENTENCES = 8;
const STRESSED = ["fall", "loot", "level"];

/** @param {Line} line */
const isStressed = ({ kind, battle }) => STRESSED.includes(kind) || (battle && kind === "fight_over");
/** @param {string} time */
const dayOf = (time) => new Date(time).toLocaleDateString(undefined, { dateStyle: "full" });
/** @param {string} time */
const hourOf = (time) => new Date(time).toLocaleTimeString(undefined, { timeStyle: "short" });

/** It asks again only for what the story has changed. */
class RecapReader {
  /** @type {Remote<Recap>} */
  #remote = new Remote();
  #seen = 0;

  /** @param {Table} table @param {number} evening @param {string | undefined} as */
  constructor(table, evening, as) {
    this.table = table;
    this.asked = { evening, as };
  }

  read() {
    return this.#remote.ask(this.table.story.changes.length, () => this.#load());
  }

  async #load() {
    const { story, state, client } = this.table;
    const known = this.#remote.value;
    const touched = known ? Math.min(...story.changes.slice(this.#seen)) : 0;
    this.#seen = story.changes.length;
    if (known && touched >= (state.evenings[this.asked.evening]?.at ?? Infinity)) return known;
    const passages = known?.passages.filter(({ seq }) => seq < touched) ?? [];
    for (let after = passages.at(-1)?.seq ?? 0; ; ) {
      const page = await client.get("/story/recap", { ...this.asked, after });
      passages.push(...page.passages);
      if (page.more === null) return { ...page, passages };
      after = page.more;
    }
  }
}

/** @param {Passage[]} passages of one day */
function partsOf(passages) {
  /** @type {Part[]} */
  const parts = [];
  let fighting = false;
  for (const passage of passages) {
    const has = (/** @type {string} */ kind) => passage.told.some((line) => line.kind === kind);
    /** @type {boolean} */
    const begins = has("fight") && !fighting;
    fighting ||= begins;
    const kind = has("note") ? "note" : begins ? "fight" : "play";
    const last = parts.at(-1);
    if (kind === "play" && last && !["note", "over"].includes(last.kind)) last.passages.push(passage);
    else parts.push({ kind, passages: [passage] });
    if (!has("fight_over")) continue;
    fighting = false;
    parts.push({ kind: "over", passages: [] });
  }
  return parts.filter((part) => part.passages.length > 0);
}

/** No command is split between two. @param {Passage[]} passages */
function paragraphsOf(passages) {
  /** @type {Line[][]} */
  const found = [];
  for (const { told } of passages) {
    const lines = told.filter(({ kind, battle }) => kind !== "fight" || battle);
    const last = found.at(-1);
    if (last && last.length < SENTENCES) last.push(...lines);
    else if (lines.length > 0) found.push(lines);
  }
  return found;
}

/** @param {Part} part @returns {Content} */
function partView({ kind, passages }) {
  const [{ seq, time, told }] = passages;
  if (kind === "note") return h("blockquote", { key: seq }, paragraphs(told[0].text));
  const sentence = (/** @type {Line} */ line) => [isStressed(line) ? h("b", null, line.text) : line.text, " "];
  return h("section", { key: seq },
    kind === "fight" && h("h4", null, icon("swords"), ` A ${told.some(({ battle }) => battle) ? "battle" : "fight"}, at ${hourOf(time)}`),
    paragraphsOf(passages).map((lines) => h("p", null, lines.map(sentence))),
    folded("The working", h("ol", null, passages.flatMap(({ working }) => working).map((text) => h("li", null, text)))),
  );
}

/** @param {Table} table @param {Recap} recap */
function recapView({ client }, { title, secrets, passages, sheets }) {
  const days = [...new Set(passages.map(({ time }) => dayOf(time)))];
  return h("article.recap", null,
    h("header", null, h("small", null, client.session.name), h("h2", null, title)),
    secrets && callout([icon("lock"), h("b", null, " This is the GM’s own recap. It holds secrets.")]),
    passages.length === 0 && hint("Nothing has happened on this evening."),
    days.map((day) => {
      const played = passages.filter(({ time }) => dayOf(time) === day);
      return [h("h3", { key: day }, `${day}, from ${hourOf(played[0].time)}`), partsOf(played).map(partView)];
    }),
    sheets.length > 0 && [
      h("h3", null, "How it left them"),
      h("ul", null, sheets.map(({ name, change }) => h("li", null, h("b", null, `${name}: `), change))),
    ],
  );
}

/** @param {Table} table @param {number} evening @param {string} [eyes] a member's, for the GM */
export function openRecap(table, evening, eyes) {
  let reader = new RecapReader(table, evening, eyes);
  const save = (/** @type {Recap} */ { secrets }) => {
    const { as } = reader.asked;
    const path = `/transcript?evening=${evening}${as ? `&as=${encodeURIComponent(as)}` : ""}`;
    return table.download(path, `evening-${evening}${secrets ? "-secrets" : ""}.md`);
  };
  const view = () => [
    h(".buttons.unprinted", null,
      table.isGm &&
        !eyes &&
        checkbox("With my secrets", Boolean(reader.asked.as), (on) => {
          reader = new RecapReader(table, evening, on ? table.you.id : undefined);
        }),
    ),
    whenLoaded(reader.read(), (recap) => [
      recapView(table, recap),
      h(".buttons.end.unprinted", null,
        button([icon("download"), "Save every line"], () => save(recap)),
        button("Print", () => print(), "primary"),
      ),
    ]),
  ];
  openDialog("Recap", view, "broad printed recap-dialog");
}

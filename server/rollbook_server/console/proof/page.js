/** The record: every roll, the disputes, the fairness of the dice, and the GM's interventions. */
/** @import {Content} from "../ui/dom.js" */
/** @import {Choice} from "../ui/widgets.js" */
/** @import {Table} from "../table/table.js" */
/** @import {Json} from "../table/types.js" */
import { diceOf, sidesOf } from "../dice/sum.js";
import { commandButton } from "../forms/command.js";
import { commitLines } from "../log/lines.js";
import { fromPacks } from "../pack-support/registry.js";
import { choicesOf, isKind, nameOf } from "../table/names.js";
import { changesView } from "../timeline/changes.js";
import { linked } from "../timeline/links.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { openDialog } from "../ui/overlays.js";
import { Remote } from "../ui/remote.js";
import {
  badge,
  button,
  emptyState,
  heading,
  hint,
  labelled,
  select,
  whenLoaded,
} from "../ui/widgets.js";
import { label, spaced, wallTime } from "../ui/words.js";
import { openFileCheck } from "./brought.js";
import { openCase, rollMarks, sealedWords } from "./case.js";
import { checkFile, findingView } from "./check.js";
import { disputesView } from "./disputes.js";
import { fairnessView } from "./fairness.js";
import { openSecrets } from "./secrets.js";
import { presenceView } from "./witnesses.js";

const PAGE = 30;

/** @param {Table} table */
function openLogCheck(table) {
  /** @type {Remote<import("./check.js").Finding>} */
  const check = new Remote();
  openDialog("Check the whole log", () =>
    findingView(
      check.ask(null, () => checkFile(table, "/export")),
      table.client.seq,
    ),
  );
}

export class RecordPage {
  #part = "Rolls";
  /** @type {Record<string, string | undefined>} */
  #filter = {};
  /** Where the page on show ends, if not at the latest. @type {number | undefined} */
  #before;
  /** The dice and kinds of roll that have been met, to filter by. */
  #met = {
    die: new Set(["4", "6", "8", "10", "12", "20", "100"]),
    kind: new Set(["dice"]),
  };

  /** @param {Table} table */
  constructor(table) {
    this.table = table;
    this.openRoll = (/** @type {number} */ roll) => openCase(table, roll);
  }

  /** @param {Json[]} page @param {(first: Json) => number} start @param {boolean} [cutShort] */
  #paging(page, start, cutShort = false) {
    return h(".buttons", null,
      this.#before !== undefined && button("Latest", () => (this.#before = undefined)),
      (cutShort || page.length === PAGE) &&
        button("Earlier", () => (this.#before = start(page[0]))),
    );
  }

  /** @param {string} name @param {Choice[]} choices */
  #filterBy(name, choices) {
    return labelled(
      label(name),
      select([["", "Any"], ...choices], this.#filter[name] ?? "", (value) => {
        this.#filter = { ...this.#filter, [name]: value || undefined };
        this.#before = undefined;
      }),
      "narrow",
    );
  }

  #rolls() {
    const { table } = this;
    // No roll's number can pass the last line's.
    const found = table.read("/rolls", {
      ...this.#filter,
      before: this.#before ?? table.seq + 1,
      limit: PAGE,
    });
    for (const kind of fromPacks("rolls").flat()) this.#met.kind.add(kind);
    for (const record of found.value?.rolls ?? []) {
      if (record.kind) this.#met.kind.add(record.kind);
      for (const each of record.working ? sidesOf(record) : []) this.#met.die.add(each);
    }
    return [
      h(".fields", null,
        this.#filterBy("member", choicesOf(table.state, "member")),
        isKind("character") && this.#filterBy("character", choicesOf(table.state, "character")),
        this.#filterBy(
          "die",
          [...this.#met.die].map((sides) => [sides, `d${sides}`]),
        ),
        this.#filterBy(
          "kind",
          [...this.#met.kind].sort().map((kind) => [kind, label(kind)]),
        ),
      ),
      whenLoaded(found, ({ rolls }) => [
        rolls.length === 0 && hint("No such roll has been made."),
        h("ol.rolls", null,
          rolls.toReversed().map((/** @type {Json} */ record) =>
            h("li", { key: record.roll },
              button(
                [
                  h("span.number", null, `№ ${record.roll}`),
                  record.sealed ? icon("lock") : diceOf(record),
                  h("span", { class: record.undone && !record.retold && "undone" },
                    h("span.words", null, record.text ?? sealedWords(record)),
                    " ",
                    rollMarks(record),
                  ),
                ],
                () => this.openRoll(record.roll),
              ),
            ),
          ),
        ),
        this.#paging(rolls, (first) => first.roll),
      ]),
    ];
  }

  #interventions() {
    const { table, openRoll } = this;
    return whenLoaded(
      table.read("/interventions", { before: this.#before ?? table.seq + 1, limit: PAGE }),
      ({ interventions, cut_short }) => [
        interventions.length === 0 &&
          emptyState("eye", "Everyone has played it straight",
            "Overrides, real dice, damage, healing, modifiers, players’ saved attacks, edits, undos, corrections and new tokens are listed here, for everyone to read.",
          ),
        h("ol.entries", null,
          interventions.toReversed().map((/** @type {Json} */ each) =>
            h("li", { key: each.seq },
              h("h3", null,
                linked(`${each.by}: ${each.correction?.title ?? (each.command ? spaced(each.command) : "a sealed command")} `),
                each.kinds.map((/** @type {string} */ kind) => badge(label(kind), "warn")),
                each.undone && badge("Undone"),
              ),
              hint(
                linked(`Line ${each.seq} · ${wallTime(each.time)}`),
                each.acted_for.map(
                  (/** @type {string} */ id) => ` · for ${nameOf(table.state, "member", id)}`,
                ),
              ),
              changesView(table.state, each.changes),
              each.opened.map((/** @type {string} */ text) => h("p.line", null, badge("Opened"), " ", text)),
              each.correction?.dropped.map((/** @type {Json} */ { title, seq }) =>
                h("p.line", null, linked(`Dropped with it: ${title} (line ${seq})`)),
              ),
              each.correction
                ? each.correction.now?.told.map((/** @type {string} */ text) => h("p.line", null, text))
                : commitLines(each.events, { openRoll }),
            ),
          ),
        ),
        this.#paging(interventions, (first) => first.events[0].seq, cut_short),
      ],
    );
  }

  view() {
    const { table } = this;
    /** @type {Record<string, () => Content>} */
    const parts = {
      Rolls: () => this.#rolls(),
      Disputes: () => disputesView(table, this.openRoll),
      Fairness: () => fairnessView(table),
      Interventions: () => this.#interventions(),
    };
    const show = (/** @type {string} */ name) => {
      this.#part = name;
      this.#before = undefined;
    };
    return [
      heading("The record", [
        button(
          [icon("download"), "Save my export"],
          () => table.download("/export", `${table.you.id}.jsonl`),
          "small primary",
        ),
        commandButton(table.scene, "ShareLog", "Share the whole log…", { title: "Share the whole log", kind: "small" }),
        table.state.shared_log &&
          table.you.role === "player" &&
          button(
            [icon("download"), `Save the whole log to line ${table.state.shared_log}`],
            () => table.download("/export?whole=true", "whole.jsonl"),
            "small",
          ),
        button([icon("shield"), "Check the whole log"], () => openLogCheck(table), "small"),
        table.isGm && button([icon("eye"), "Open secrets…"], () => openSecrets(table), "small"),
        button("Check a receipt", () => openFileCheck(table), "small"),
        button(
          "Transcript",
          () => table.download("/transcript?format=md", "transcript.md"),
          "small quiet",
        ),
        button(
          "Spreadsheet",
          () => table.download("/transcript?format=csv", "transcript.csv"),
          "small quiet",
        ),
      ]),
      presenceView(table),
      h(".segments", null,
        Object.keys(parts).map((name) =>
          button(name, () => show(name), "", { "aria-pressed": name === this.#part }),
        ),
      ),
      [h("section.panel", { key: this.#part, "aria-label": this.#part }, parts[this.#part]())],
    ];
  }
}

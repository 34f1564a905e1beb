/** The live story, latest first, and what can be done about any part of it. */
/** @import {LiveTable} from "../table/live-table.js" */
/** @import {LogEvent, StoryItem} from "../table/types.js" */
import { commandButton, openCommand } from "../forms/command.js";
import { openCase } from "../proof/case.js";
import { linked } from "../timeline/links.js";
import { correctableUpTo } from "../timeline/picker.js";
import { h } from "../ui/dom.js";
import { Mistake } from "../ui/failures.js";
import { icon } from "../ui/icons.js";
import { openDialog } from "../ui/overlays.js";
import { badge, button, callout, checkbox, heading, hint, iconButton } from "../ui/widgets.js";
import { spaced, wallTime } from "../ui/words.js";
import { byCommand, commitsOf, itemView, lineView } from "./lines.js";
import { RawLog } from "./log.js";

const MOST_IN_MENU = 100;

export class LogView {
  /** There is one while "Every line" is ticked. @type {RawLog | undefined} */
  #raw;

  /** @param {LiveTable} table @param {(seq: number) => unknown} replay */
  constructor(table, replay) {
    this.table = table;
    this.replay = replay;
  }

  /** @param {number} at where the command was first given */
  async #correct(at) {
    const [picked] = await correctableUpTo(this.table, at, 1);
    if (picked?.id !== `${at}`) throw new Mistake(`That command has been taken back.`);
    const initial = { command: { picked, settled: true } };
    openCommand(this.table, "Correct", { initial, title: `Correct line ${at}` });
  }

  /** @param {number} first where its commit starts @param {LogEvent[]} lines @param {StoryItem} [item] */
  async #openMenu(first, lines, item) {
    const { table } = this;
    const { events } = await table.client.get("/events", { after: first - 1, limit: 1, proofs: true });
    const { first: start, last } = events[0].proof;
    const correctable = item?.type && table.catalog.commands.get(item.type)?.game && item.type;
    openDialog(`Lines ${start} to ${last}`, (close) => {
      /** @param {string} picture @param {string} words @param {() => unknown} work */
      const action = (picture, words, work) =>
        button([icon(picture), words], () => (close(), work()));
      /** @param {string} type @param {object} fixed @param {string} title */
      const command = (type, fixed, title) => () => openCommand(table, type, { fixed, title });
      const time = item?.time ?? lines.find((each) => each.time)?.time;
      return [
        time && hint(wallTime(time)),
        lines.slice(0, MOST_IN_MENU).map((event) =>
          h(".row", null,
            lineView(event, (roll) => openCase(table, roll)),
            commandButton(table.scene, "OpenDispute", "Dispute…", {
              fixed: { seq: event.seq },
              title: `Dispute line ${event.seq}`,
              kind: "small",
            }),
          ),
        ),
        h(".buttons", null,
          action("clock", "See the table as it was", () => this.replay(last)),
          table.keepsHouse && [
            action("undo", "Undo to before this…",
              command("Undo", { to: start - 1 }, `Undo to before line ${start}`),
            ),
            table.isGm && correctable && action("pen", `Correct “${spaced(correctable)}”…`, () => this.#correct(start)),
            action("mark", "Bookmark…",
              command("AddBookmark", { at: last }, `Bookmark line ${last}`),
            ),
          ],
        ),
      ];
    });
  }

  /** @param {number} seq @param {LogEvent[]} lines @param {StoryItem} [item] */
  #menuButton(seq, lines, item) {
    return iconButton("more", `More about line ${seq}`, () => this.#openMenu(seq, lines, item));
  }

  #story() {
    const { table } = this;
    const { news } = table;
    const { fresh } = news;
    return byCommand(table.story.items).map((items) => {
      const [{ seq }] = items;
      const isNew = items.some((item) => fresh.has(item.seq));
      return h("li", { key: seq, onmount: (/** @type {Element} */ row) => news.watch(row) },
        h("div", null,
          items.map((item) => itemView(item, (roll) => openCase(table, roll))),
          isNew && h("p.marks", null, badge("New", "new")),
        ),
        this.#menuButton(seq, items.flatMap(({ events }) => events), items[0]),
      );
    });
  }

  /** @param {LogEvent[]} events */
  #everyLine(events) {
    const opened = new Map(
      events.flatMap(({ seq, data }) =>
        Array.isArray(data?.opened) ? data.opened.map((each) => [each.seq, seq]) : [],
      ),
    );
    const view = (/** @type {LogEvent} */ event) =>
      event.sealed && opened.has(event.seq)
        ? h("p.line.aside", { key: event.seq }, linked(`Line ${event.seq} was opened at line ${opened.get(event.seq)}.`))
        : lineView(event, (roll) => openCase(this.table, roll));
    return commitsOf(events).map((commit) =>
      h("li", { key: `line ${commit[0].seq}` },
        h("div", null, commit.map(view)),
        this.#menuButton(commit[0].seq, commit),
      ),
    );
  }

  /** @param {boolean} on */
  #showEveryLine(on) {
    this.#raw?.close();
    this.#raw = on ? new RawLog(this.table.client) : undefined;
  }

  view() {
    const { table } = this;
    const raw = this.#raw;
    const rows = raw ? this.#everyLine(raw.events) : this.#story();
    const source = raw ?? table.story;
    return h("section.log", { "aria-label": "Log" },
      heading("Log", [
        checkbox("Every line", Boolean(raw), (on) => this.#showEveryLine(on)),
        commandButton(table.scene, "AddNote", [icon("pen"), "Note"], { kind: "small" }),
      ]),
      h(".scroll",
        { role: "log", tabindex: 0, "aria-label": "Lines, latest first", "aria-busy": !table.story.isCurrent },
        raw?.error && callout(raw.error, "bad"),
        h("ol.commits", null, rows.reverse()),
        source.hasEarlier && button("Show earlier lines", () => source.earlier(), "quiet"),
      ),
    );
  }
}

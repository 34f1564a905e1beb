/** The frame round every page of a table: its bar, its tabs, the dice and the log. */
/** @import {Content} from "../ui/dom.js" */
/** @import {LiveTable} from "./live-table.js" */
/** @import {Table} from "./table.js" */
/** @import {Question} from "./types.js" */
/** @typedef {{id: string, name: string, icon?: string, view: () => Content}} Tab */
import { DiceBox } from "../dice/box.js";
import { withRequired } from "../forms/catalog.js";
import { openCommand } from "../forms/command.js";
import { openPalette } from "../forms/palette.js";
import { compact, seatsAt, sit } from "../lobby/seats.js";
import { LogView } from "../log/view.js";
import { dockView } from "../notices/dock.js";
import { fromPacks, sections } from "../pack-support/registry.js";
import { Pages } from "../pack-support/tab-pages.js";
import { RecordPage } from "../proof/page.js";
import { SeatsPage } from "../seats/page.js";
import { followLinksWith } from "../timeline/links.js";
import { TimelinePage } from "../timeline/page.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { closeDialogs } from "../ui/overlays.js";
import { attempt } from "../ui/screen.js";
import { Kept } from "../ui/storage.js";
import { themeButton } from "../ui/theme.js";
import { button, callout, emptyState, iconButton } from "../ui/widgets.js";
import { label, sideName } from "../ui/words.js";
import { own } from "./names.js";
import { warningsView } from "./warnings.js";

/** It says what it would take back, since someone else may have played meanwhile. @param {Table} table */
function undoButton(table) {
  const may = table.client.rewinds.undo;
  const what = may && table.story.isCurrent && table.story.undoes;
  const words = what ? `Undo ${what}` : "Undo";
  const undo = iconButton("undo", "Undo", () => openCommand(table, "Undo"), { title: words, disabled: !may });
  return table.isGm ? h("label.undo", { title: words }, undo, h("small", null, words)) : undo;
}

/** @param {Table} table */
function barView(table) {
  const { you, client } = table;
  const open = (/** @type {string} */ type) => () => openCommand(table, type);
  const gmSeat = !table.isGm && seatsAt(table.seat.session).find(({ role }) => role === "gm");
  const who = new Set([you.name, label(you.role), table.hasSides && you.side && sideName(you.side)]);
  return h("header.bar-top", null,
    h("img", { src: "/console/icon.svg", alt: "", width: 36, height: 36 }),
    h(".title", null,
      h("h1", null, client.session.name),
      h("small", null, [...who].filter(Boolean).join(" · ")),
    ),
    h(".buttons.play-tools", null,
      sections(table.scene, "bar"),
      you.role !== "spectator" && undoButton(table),
      table.keepsHouse && iconButton("redo", "Redo", open("Redo"), { disabled: !client.rewinds.redo }),
      you.role !== "spectator" && button([icon("commands"), "Commands"], () => openPalette(table)),
      you.role === "spectator" && button("Compact view", () => compact.set(true)),
      gmSeat && button("Back to the GM’s seat", () => sit(gmSeat)),
    ),
    h(".buttons.own-tools", null,
      themeButton(),
      iconButton("door", "Leave for the lobby", () => sit(false)),
    ),
  );
}

/** Brings the first answer on the page into sight, with any choices that go with it. */
function showAnswers() {
  const first = document.querySelector("main [data-answer]:not(.sheet *)");
  (first?.closest("form") ?? first)?.scrollIntoView({ block: "nearest" });
}

const lastTab = new Kept("sessionStorage", "tab", { session: "", tab: "" });

export class Shell {
  /** The id of the tab that was picked. With none, the first is shown. */
  #tab = "";
  #pages = new Pages();

  /** @param {LiveTable} table */
  constructor(table) {
    this.table = table;
    this.record = new RecordPage(table);
    this.seats = new SeatsPage(table);
    this.timeline = new TimelinePage(table);
    this.dice = new DiceBox(table);
    const showLine = (/** @type {number} */ seq) => (closeDialogs(), this.#show("Timeline", seq));
    this.log = new LogView(table, showLine);
    followLinksWith(showLine);
    table.client.on("status", (status) => {
      // Other pages ask again as they draw. The timeline may have been moved during the outage.
      const { replay } = this.timeline;
      if (status !== "online" || this.#tab !== "Timeline") return;
      void attempt(() => replay.seek(replay.position));
    });
    const { session, tab } = lastTab.get();
    if (session === table.seat.session) void attempt(() => this.#show(tab));
  }

  /** @returns {Tab[]} */
  #tabs() {
    const { table } = this;
    const packs = table.rules.tabs.map((tab) => ({
      ...tab,
      view: () => this.#pages.view(tab, table.scene),
    }));
    /** @type {(name: string, icon: string, view: () => Content) => Tab} */
    const tab = (name, icon, view) => ({ id: name, name, icon, view });
    return [
      ...packs,
      // A wide screen has the dice and the log beside the page, so the first page stays.
      tab("Dice", "die", packs[0]?.view ?? (() => this.#bareTable())),
      tab("Timeline", "clock", () => this.timeline.view()),
      tab("Record", "scales", () => this.record.view()),
      tab("Seats", "seats", () => this.seats.view()),
    ];
  }

  /** @param {string} tab @param {number} [line] for the timeline */
  #show(tab, line) {
    this.#tab = tab;
    lastTab.set({ session: this.table.seat.session, tab });
    scrollTo(0, 0);
    if (tab !== "Timeline") return this.timeline.replay.pause();
    return this.timeline.goTo(line ?? this.table.seq);
  }

  /** The page of the pack that asks, or else of one that it builds on. @param {Question} question */
  #tabOf({ commands }) {
    const { catalog, rules } = this.table;
    const pack = catalog.commands.get(commands[0])?.pack ?? "";
    const homes = [pack, ...withRequired(catalog.packs, [pack]).map(({ id }) => id)];
    const tabs = homes.flatMap((home) => rules.tabs.filter((tab) => tab.pack === home));
    return (tabs[0] ?? this.#tabs()[0]).id;
  }

  /** Whether something there awaits this member. @param {Tab} tab */
  #beckons({ id, name }) {
    const { scene, state, questions } = this.table;
    if (questions.awaited.some((each) => this.#tabOf(each) === id)) return true;
    if (id === "Record") return state.disputes.some(({ ruling }) => !ruling);
    return fromPacks("beckons").some((each) => own(each, name)?.(scene));
  }

  #bareTable() {
    return emptyState("die", "Dice and notes", "This table plays by no rules but its own.",
      this.table.keepsHouse && button("Choose rules", () => this.#show("Seats")),
    );
  }

  /** A new GM's next step. */
  #welcome() {
    const seated = Object.values(this.table.state.members).filter(({ active }) => active);
    return (
      seated.length === 1 &&
      callout(
        h(".buttons.apart", null,
          h("span", null, h("b", null, "The table is laid. "), "So far you have it to yourself."),
          button([icon("seats"), "Invite your players"], () => this.#show("Seats"), "small"),
        ),
        "good",
      )
    );
  }

  view() {
    const tabs = this.#tabs();
    const [pack] = this.#tab.split("/");
    // A pack's tab gives way to its plain one when its module fails.
    const shown =
      tabs.find(({ id }) => id === this.#tab) ??
      tabs.find(({ id }) => id.startsWith(`${pack}/`)) ??
      tabs[0];
    const dock = dockView(this.table, shown.id, {
      tabOf: (question) => this.#tabOf(question),
      show: (tab) => (requestAnimationFrame(showAnswers), this.#show(tab)),
    });
    return h(".shell", { "data-tab": shown.id },
      barView(this.table),
      warningsView(this.table),
      h("nav", { "aria-label": "Pages" },
        tabs.map((tab) =>
          button([icon(tab.icon ?? "book"), h("span", null, tab.name)],
            () => this.#show(tab.id),
            tab.id === "Dice" && tab !== tabs[0] ? "narrow-only" : "",
            {
              key: tab.id,
              "aria-current": tab === shown && "page",
              "aria-description": this.#beckons(tab) && "Something here awaits you",
            },
          ),
        ),
      ),
      [h("main", { key: shown.id }, shown === tabs[0] && this.#welcome(), shown.view())],
      h("aside", null, this.dice.view(), this.log.view()),
      dock,
    );
  }
}

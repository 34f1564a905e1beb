/** The timeline: a picture of the campaign to scrub, play, search and go back in. */
/** @import {LiveTable} from "../table/live-table.js" */
/** @import {Scene} from "../table/table.js" */
/** @import {StoryItem} from "../table/types.js" */
import { commandButton, openCommand } from "../forms/command.js";
import { byCommand, commitLines, commitsOf, itemView, tells } from "../log/lines.js";
import { openCase } from "../proof/case.js";
import { sections } from "../pack-support/registry.js";
import { Pages } from "../pack-support/tab-pages.js";
import { choicesOf } from "../table/names.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { button, hint, iconButton, labelled, panel, select } from "../ui/widgets.js";
import { LaterCorrections } from "./corrected.js";
import { Finding } from "./finding.js";
import { openFork } from "./fork.js";
import { correctableUpTo } from "./picker.js";
import { pictureView } from "./picture.js";
import { Replay } from "./replay.js";
import { StoryList } from "./story.js";

const NO_ACTIONS = { commands: [], characters: {}, moves: [] };
const COMMITS_SHOWN = 2;
const ITEMS_READ = 4;
const [PAST, STORY] = ["The table as it was", "The story"];

export class TimelinePage {
  #pages = new Pages();
  #corrections = new LaterCorrections();
  #part = PAST;

  /** @param {LiveTable} table */
  constructor(table) {
    this.table = table;
    this.replay = new Replay(table);
    this.story = new StoryList(table);
    this.finding = new Finding(table, {
      searched: () => (this.#part = STORY),
      goTo: (line) => this.goTo(line),
      narrowed: () => this.replay.seek(this.finding.stretch.to),
    });
  }

  /** Shows the table just after a line. @param {number} line */
  async goTo(line) {
    this.#part = PAST;
    await this.replay.reach(line);
    if (!this.finding.stretch.holds(this.replay.position)) this.finding.evening = undefined;
  }

  /** @param {Scene | undefined} scene */
  #controls(scene) {
    const { table, replay } = this;
    const { playing } = replay;
    return [
      pictureView(replay, this.finding, (line) => this.goTo(line)),
      h(".buttons.apart", null,
        h(".buttons", null,
          iconButton("back", "Step back", () => replay.back()),
          playing
            ? button([icon("pause"), "Pause"], () => replay.pause(), "primary")
            : button([icon("play"), "Play"], () => replay.play(), "primary"),
          iconButton("forward", "Step forward", () => (replay.pause(), replay.forward())),
          button("Now", () => replay.seek(table.seq), "quiet"),
        ),
        replay.moment &&
          h("p.position", null,
            h("b", null, `Line ${replay.moment.seq}`),
            ` of ${table.seq}`,
            scene && sections(scene, "moment"),
          ),
      ),
      h(".buttons", null,
        Object.entries(table.state.bookmarks).map(([name, at]) =>
          button([icon("mark"), name], () => replay.seek(at), "ability", { key: name }),
        ),
      ),
    ];
  }

  /** @param {number} seq */
  #powers(seq) {
    const { table } = this;
    /** @param {string} type @param {import("../forms/command.js").Opening} [opening] */
    const open = (type, opening) => () => (this.replay.pause(), openCommand(table, type, opening));
    return h(".buttons", null,
      button(
        [icon("undo"), "Undo to here…"],
        open("Undo", { fixed: { to: seq }, title: `Undo to line ${seq}` }),
        "",
        { disabled: seq >= table.seq },
      ),
      button([icon("redo"), "Redo…"], open("Redo"), "", { disabled: !table.client.rewinds.redo }),
      table.isGm && button([icon("pen"), "Correct…"], async () => {
        const [picked] = await correctableUpTo(table, seq, 1);
        open("Correct", { initial: { command: { picked } } })();
      }),
      table.isGm && button([icon("fork"), "Fork from here…"], () => openFork(table, seq)),
      commandButton(table.scene, "AddBookmark", [icon("mark"), "Bookmark…"], {
        fixed: { at: seq },
        title: `Bookmark line ${seq}`,
      }),
    );
  }

  /** Its last few items. @param {number} line @returns {StoryItem[]} */
  #storyUpTo(line) {
    const { table } = this;
    const { eyes: as } = this.replay;
    const { items, hasEarlier } = table.story;
    const known = items.filter(({ seq }) => seq <= line);
    if ((!as || as === table.you.id) && (known.length > ITEMS_READ || !hasEarlier)) return known;
    const asked = { before: line + 1, limit: ITEMS_READ, notices: true, as };
    const { value } = table
      .remote(`story so far ${as}`)
      .ask([asked, table.version], () => table.client.get("/story", asked));
    return value?.story ?? [];
  }

  /** @param {Scene | undefined} scene */
  #past(scene) {
    const { table } = this;
    if (!scene) return hint("Turning back the pages…");
    const openRoll = (/** @type {number} */ roll) => openCase(table, roll, scene.viewpoint);
    // The table below is as it stood then, which may be the work of lines that stand no longer.
    const then = commitsOf(this.replay.moment?.events ?? []).findLast((commit) => commit.some(tells));
    const bygone = then?.filter(({ undone }) => undone) ?? [];
    return h("section.past", { key: PAST, "aria-label": PAST },
      h("ol.commits.told", null,
        bygone.some(tells) && h("li", { key: "bygone" }, h("div", null, commitLines(bygone, { openRoll }))),
        byCommand(this.#storyUpTo(scene.viewpoint?.at ?? table.seq))
          .slice(-COMMITS_SHOWN)
          .reverse()
          .map((items) => h("li", { key: items[0].seq }, h("div", null, items.map((item) => itemView(item, openRoll))))),
      ),
      table.rules.tabs.map(
        (tab) =>
          scene.state.packs.includes(tab.pack) &&
          !tab.empty?.(scene.state) &&
          this.#pages.view(tab, scene),
      ),
    );
  }

  view() {
    const { table, replay, finding } = this;
    replay.keepUp();
    const { moment, eyes: as } = replay;
    const eyes =
      table.isGm &&
      labelled("Through the eyes of",
        select(choicesOf(table.state, "member"), as ?? table.you.id, (member) =>
          replay.lookThrough(member),
        ),
        "beside",
      );
    const viewpoint = { at: moment?.seq, as };
    const corrected = this.#corrections.at(replay);
    const state = corrected.state ?? moment?.state;
    /** @type {Scene | undefined} */
    const scene = state && { table, viewpoint, state: { ...state, actions: NO_ACTIONS } };
    const parts = [PAST, STORY].map((name) =>
      button(name, () => (this.#part = name), "", { "aria-pressed": name === this.#part }),
    );
    return [
      panel("Timeline", eyes,
        finding.view(),
        this.#controls(scene),
        corrected.notice,
        table.keepsHouse && moment && this.#powers(moment.seq),
        finding.eveningTools(as),
      ),
      h(".reading", null, h(".segments", null, parts), finding.searchBox()),
      this.#part === PAST
        ? this.#past(scene)
        : h("section.panel", { key: STORY, "aria-label": STORY },
            this.story.view({ ...finding.filters, as }),
          ),
    ];
  }
}

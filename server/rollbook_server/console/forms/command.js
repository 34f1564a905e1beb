/** The dialog that gives any command, and shows what it would do first. */
/** @import {Giving, Scene, Table} from "../table/table.js" */
/** @import {Json, Preview} from "../table/types.js" */
/** @import {Content} from "../ui/dom.js" */
/** @import {Layout} from "./types.js" */
/**
 * @typedef {object} Opening
 * @property {Json} [initial]
 * @property {Json} [fixed] arguments that are settled, and get no field
 * @property {string} [title]
 * @property {boolean} [unfolded] nothing waits under "More options"
 * @property {Layout} [layout] in place of parts of the command's own
 */
import { RollbookError } from "/client/index.js";
import { oddsView } from "../dice/odds.js";
import { friendAt } from "../seats/for-two.js";
import { linked } from "../timeline/links.js";
import { rewindView } from "../timeline/rewind.js";
import { h } from "../ui/dom.js";
import { explain, Handled } from "../ui/failures.js";
import { notify, openDialog } from "../ui/overlays.js";
import { Remote } from "../ui/remote.js";
import { redraw } from "../ui/screen.js";
import {
  button,
  callout,
  checkbox,
  folded,
  hint,
  iconButton,
  submitButton,
} from "../ui/widgets.js";
import { label, spaced } from "../ui/words.js";
import { Arguments } from "./arguments.js";
import { flawsIn, showFlaw } from "./field-errors.js";
import { layoutOf } from "./wrapping-commands.js";
import { RealDice } from "./real-dice.js";

/** These are given only once their preview has been shown. */
const REWINDS = ["Undo", "UndoKeepingCorrections", "Redo", "Correct", "RuleOnDispute"];

/**
 * The forms that Back has closed half filled, by how each was opened.
 * @type {WeakMap<Table, Map<string, CommandForm>>}
 */
const drafts = new WeakMap();

/** @param {Preview} preview */
export function consequencesView({ consequences }) {
  return (
    consequences &&
    h("ul.consequences", { "aria-label": "What will happen" },
      consequences.map((line) => h("li", null, line)),
    )
  );
}

class CommandForm {
  /** @type {Remote<Preview>} */
  #preview = new Remote();
  #dice = new RealDice();
  /** What was submitted ahead of its preview. @type {string | undefined} */
  #awaiting;
  /** Whether it was submitted ahead of a new id. */
  #early = false;
  #goAhead = false;
  #touched = false;
  #sending = false;
  /** @type {{about: string, message: string} | undefined} */
  #refusal;
  /** It leaves the page when the dialog is closed. @type {Element | undefined} */
  #element;

  /** @param {Table} table @param {string} type @param {Opening} opening */
  constructor(table, type, { initial = {}, fixed = {}, unfolded = false, layout }) {
    this.unfolded = unfolded;
    this.table = table;
    this.asked = table.questions.open;
    this.kind = { ...table.catalog.command(type), args: table.argumentsOf(type) };
    this.layout = { ...layoutOf(type), ...layout };
    this.rewinds = REWINDS.includes(type);
    const { accept_dropped: droppable, anyway, ...properties } = this.kind.args.properties ?? {};
    /** The argument by which the GM goes ahead in spite of what the preview shows. */
    this.consent = anyway ? "anyway" : droppable ? "accept_dropped" : undefined;
    this.args = new Arguments(
      table,
      { ...this.kind.args, properties },
      this.layout,
      { ...this.layout.initial, ...initial },
      fixed,
    );
  }

  /** Whether it holds something that was entered, and has not been given. */
  get isDraft() {
    return this.#touched && !this.#sending && !this.#awaiting && !this.#early;
  }

  /** A correction takes real dice only for a die that was never rolled. */
  #mayRoll() {
    const { value } = this.#preview;
    const rollsNothing = value?.unused_dice && value.rolls?.length === 0 && !this.#dice.used;
    return this.table.mayEnterDice && (this.kind.game ? !rollsNothing : Boolean(value?.needs_dice));
  }

  #question() {
    return JSON.stringify([this.args.read(), this.#dice.read(), this.#goAhead]);
  }

  /** @param {() => void} close */
  async #submit(close) {
    const about = this.#question();
    this.#sending = true;
    try {
      const args = { ...this.args.read(), ...(this.#goAhead && this.consent && { [this.consent]: true }) };
      const dice = this.#mayRoll() && this.#dice.used ? this.#dice.read() : undefined;
      const expect = this.#preview.value?.patch ? this.table.seq : undefined;
      const watched = () => Boolean(this.#element?.isConnected);
      const giving = { dice, expect, asked: this.asked, watched };
      const { unusedDice, unusedCards } = await this.#giveOrPropose(args, giving);
      close();
      if (unusedDice) notify(`Real dice that were not needed: ${unusedDice.join(", ")}.`);
      if (unusedCards) notify(`Real cards that were not dealt: ${unusedCards.join(", ").replaceAll("_", " ")}.`);
    } catch (error) {
      if (!(error instanceof Handled)) this.#refusal = { about, message: explain(error) };
    }
    this.#sending = false;
  }

  /** @param {Json} args @param {Giving} giving */
  #giveOrPropose(args, giving) {
    const { table, kind } = this;
    return table.give(kind.type, args, giving).catch((error) => {
      if (!(error instanceof RollbookError && error.code === "needs_agreement")) throw error;
      return table.give("Propose", { command: kind.type, args }, { watched: giving.watched });
    });
  }

  /** @param {Element} element */
  #follow(element) {
    this.#element = element;
    element.addEventListener("input", () => (this.#touched = true));
    element.closest("dialog")?.addEventListener("close", () => {
      const reason = "Its form was closed while it was being checked.";
      if (this.#awaiting || this.#early)
        this.table.outgoing.refuse(this.kind.type, this.args.read(), reason);
    });
  }

  #ask() {
    const { table, kind } = this;
    const args = this.args.read();
    const dice = table.mayEnterDice && kind.game ? this.#dice.read() : undefined;
    const load = () => table.client.preview(kind.type, args, { dice });
    this.#preview.ask([args, dice, table.version], load);
  }

  /**
   * A press that came ahead of the preview goes through with it, unless that brings a warning.
   * @param {() => void} close
   */
  #catchUp(close) {
    if (!this.#awaiting || (!this.#preview.fresh && this.table.answering)) return;
    const warned = this.#preview.fresh && this.#preview.value?.warning;
    if (this.#awaiting === this.#question() && !warned) void this.#submit(close).then(redraw);
    this.#awaiting = undefined;
  }

  #refused() {
    return this.#refusal?.about === this.#question() && this.#refusal.message;
  }

  /** Why it cannot be given as it stands. @param {string[]} flaws @returns {Content} */
  #obstacle(flaws) {
    const { table, kind } = this;
    const missing = this.args.missing();
    if (!this.#sending && table.questions.hasPassed(kind.type, this.args.read(), this.asked))
      return callout("What this answers has passed. Close it, and look at what is asked now.", "bad");
    if (flaws.length > 0) return hint(`To put right first. ${flaws[0]}`);
    const refusal = this.#refused();
    const { value, error } = this.#preview;
    if (refusal && !value?.patch) return callout(linked(refusal), "bad");
    if (missing.length > 0) return hint(`Still to fill in: ${missing.join(", ")}.`);
    return error && hint(linked(error));
  }

  /** @param {() => void} close @returns {Content} */
  #outlook(close) {
    const { table, kind } = this;
    const [args, refusal, { value }] = [this.args.read(), this.#refused(), this.#preview];
    if (!value?.patch)
      return (
        value && [
          Boolean(value.unused_dice?.length) &&
            callout(`Real dice that are not needed: ${value.unused_dice?.join(", ")}.`),
          oddsView(table.state, kind.type, value),
          consequencesView(value),
        ]
      );
    const risky = Boolean(this.consent && (value.dropped?.length || value.needs_dice || value.uncorrects || value.opened_deal));
    const keepCorrections = () => {
      close();
      const title = `Undo to line ${args.to}, corrected`;
      openCommand(table, "UndoKeepingCorrections", { fixed: { to: args.to }, title });
    };
    return rewindView(table, value, [
      value.uncorrects && button("Keep the corrections instead…", keepCorrections),
      refusal &&
        h("div", { onmount: (element) => element.scrollIntoView({ block: "center" }) },
          callout(linked(refusal), "bad"),
        ),
      risky &&
        checkbox(label("accept_dropped"), this.#goAhead, (on) => (this.#goAhead = on)),
    ]);
  }

  /** @param {() => void} close */
  #override(close) {
    const { table, kind } = this;
    if (!table.isGm || !kind.game || kind.gmOnly) return null;
    return button(
      "Override…",
      () => {
        close();
        openCommand(table, "Override", { initial: { type: kind.type, args: this.args.read() } });
      },
      "quiet",
    );
  }

  /** @param {() => void} close */
  view(close) {
    const { table, kind } = this;
    const [usual, rare] = [this.args.view(), this.args.view(true)];
    const complete = this.args.missing().length === 0;
    const pending = this.args.pending();
    const sound = complete && !pending && flawsIn([usual, rare]).length === 0;
    if (sound && !this.#sending) this.#ask();
    this.#catchUp(close);
    const { value, fresh } = this.#preview;
    const realDice = this.#mayRoll() && this.#dice.view(value, fresh && sound);
    const flaws = flawsIn([usual, rare, realDice]);
    const more = h(".fields", null, rare, realDice);
    const { verb, says, wary } = this.layout;
    const asks = value?.needs_agreement && `Ask ${friendAt(table)?.name} to agree`;
    const words = asks || (typeof verb === "function" ? verb(this.args.peek, table) : verb);
    const about = kind.description.replace(/`([^`]+)`/g, (_, name) => `“${label(name)}”`);
    const previewed = this.#preview.fresh && this.#preview.value !== undefined;
    const pointless = kind.type === "Correct" && Boolean(this.#preview.value?.unchanged);
    const busy = this.#sending || Boolean(this.#awaiting) || (this.#early && pending);
    const waiting = busy || pointless || (this.rewinds && complete && !previewed);
    const press = () => {
      if (flaws.length > 0) return showFlaw();
      if (waiting) return undefined;
      if (pending) return (this.#early = true);
      if (wary && sound && !fresh) return (this.#awaiting = this.#question());
      return this.#submit(close);
    };
    if (this.#early && !pending) {
      this.#early = false;
      void Promise.resolve(press()).then(redraw);
    }
    const obstacle = this.#obstacle(flaws);
    return h("form.command",
      {
        onsubmit: (event) => (event.preventDefault(), press()),
        onmount: (element) => this.#follow(element),
      },
      says && hint(says),
      h(".fields", null, usual),
      (rare.length > 0 || realDice) && (this.unfolded ? more : folded("More options", more)),
      folded("What this does", hint(about)),
      h(".outlook", { "aria-live": "polite" }, !obstacle && this.#outlook(close)),
      h(".send", null,
        h(".verdict", { "aria-live": "polite" },
          obstacle || (!value?.patch && value?.warning && callout(value.warning)),
          this.#sending &&
            !table.answering &&
            callout("You are offline. This will be sent as soon as the server is back, even if you close it."),
        ),
        h(".buttons.end", null,
          this.#override(close),
          submitButton(wary && sound && value?.warning ? `${words} anyway` : words, { "aria-disabled": waiting }),
        ),
      ),
    );
  }
}

/** @param {Table} table @param {string} type @param {Opening} [opening] */
export function openCommand(table, type, opening = {}) {
  const { open } = layoutOf(type);
  if (open) return open(table);
  const kept = drafts.get(table) ?? new Map();
  const title = opening.title ?? spaced(type);
  const key = JSON.stringify([type, title, opening.fixed, opening.initial]);
  /** @type {CommandForm | undefined} */
  const draft = kept.get(key);
  kept.delete(key);
  if (draft) draft.asked = table.questions.open;
  let dialog = draft ?? new CommandForm(table, type, opening);
  const afresh = () => (dialog = new CommandForm(table, type, opening));
  const keep = () => {
    if (!dialog.isDraft) return;
    drafts.set(table, kept.set(key, dialog));
    const reopen = () => kept.has(key) && openCommand(table, type, opening);
    notify([`“${title}” is kept as you left it. `, button("Go on with it", reopen, "link")]);
  };
  const view = (/** @type {() => void} */ close) => [
    dialog === draft && hint("This is as you left it. ", button("Start afresh", afresh, "link")),
    h("div", { key: dialog === draft ? "draft" : "new" }, dialog.view(close)),
  ];
  openDialog(title, view, "", keep);
}

/**
 * A button for a command's form, if this member is offered that command.
 * @param {Scene} scene
 * @param {string} type
 * @param {Content} [words]
 * @param {Opening & {kind?: string}} [opening]
 */
export function commandButton({ table, state }, type, words = spaced(type), opening = {}) {
  return (
    state.actions.commands.includes(type) &&
    button(words, () => openCommand(table, type, opening), opening.kind)
  );
}

/**
 * A small button for each of these commands that this member is offered.
 * @param {Scene} scene
 * @param {[type: string, picture: string, words: string, opening: Opening][]} tools
 */
export function tileTools({ table, state }, tools) {
  return tools
    .filter(([type]) => state.actions.commands.includes(type))
    .map(([type, picture, title, opening]) =>
      iconButton(picture, title, () => openCommand(table, type, { ...opening, title })),
    );
}

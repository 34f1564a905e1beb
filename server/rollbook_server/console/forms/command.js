/** The dialog that gives any command, and shows what it would do first. */
/** @import {Content} from "../ui/dom.js" */
/** @import {Scene, Table} from "../table/table.js" */
/** @import {Json, Preview} from "../table/types.js" */
/** @typedef {{initial?: Json, fixed?: Json, title?: string}} Opening */
import { oddsView } from "../dice/odds.js";
import { linked } from "../timeline/links.js";
import { rewindView } from "../timeline/rewind.js";
import { h } from "../ui/dom.js";
import { explain, Handled } from "../ui/failures.js";
import { openDialog } from "../ui/overlays.js";
import { Remote } from "../ui/remote.js";
import {
  button,
  callout,
  checkbox,
  folded,
  form,
  hint,
  iconButton,
  input,
  labelled,
  submitButton,
} from "../ui/widgets.js";
import { label, spaced } from "../ui/words.js";
import { Arguments } from "./arguments.js";
import { facesIn } from "./faces.js";
import { layoutOf } from "./wrapping.js";

/** These are given only once their preview has been shown. */
const REWINDS = ["Undo", "UndoKeepingCorrections", "Redo", "Correct", "RuleOnDispute"];

/** @param {Preview} preview */
function consequencesView({ consequences }) {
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
  #faces = "";
  #acceptDropped = false;
  #sending = false;
  /** @type {{about: string, message: string} | undefined} */
  #refusal;
  /** It leaves the page when the dialog is closed. @type {Element | undefined} */
  #element;

  /** @param {Table} table @param {string} type @param {Opening} opening */
  constructor(table, type, { initial = {}, fixed = {} }) {
    this.table = table;
    this.asked = table.questions.open;
    this.kind = table.catalog.command(type);
    this.layout = layoutOf(type);
    this.rewinds = REWINDS.includes(type);
    const { accept_dropped: droppable, ...properties } = this.kind.args.properties ?? {};
    this.droppable = Boolean(droppable);
    this.args = new Arguments(
      table,
      { ...this.kind.args, properties },
      this.layout,
      initial,
      fixed,
    );
  }

  /** A correction takes real dice only for a die that was never rolled. */
  #mayRoll() {
    return this.kind.game || Boolean(this.#preview.value?.needs_dice);
  }

  #question() {
    return JSON.stringify([this.args.read(), this.#faces, this.#acceptDropped]);
  }

  /** @param {() => void} close */
  async #submit(close) {
    const about = this.#question();
    this.#sending = true;
    try {
      const args = { ...this.args.read(), ...(this.#acceptDropped && { accept_dropped: true }) };
      const dice = this.#mayRoll() ? facesIn(this.#faces) : undefined;
      const expect = this.#preview.value?.patch ? this.table.seq : undefined;
      const watched = () => Boolean(this.#element?.isConnected);
      await this.table.give(this.kind.type, args, { dice, expect, asked: this.asked, watched });
      close();
    } catch (error) {
      if (!(error instanceof Handled)) this.#refusal = { about, message: explain(error) };
    }
    this.#sending = false;
  }

  /** @param {() => void} close @returns {Content} */
  #outlook(close) {
    const { table, kind } = this;
    const args = this.args.read();
    const missing = this.args.missing();
    const ready = missing.length === 0 && !this.#sending;
    if (ready)
      this.#preview.ask([args, table.version], () => table.client.preview(kind.type, args));
    if (!this.#sending && table.questions.hasPassed(kind.type, args, this.asked))
      return callout("What this answers has passed. Close it, and look at what is asked now.", "bad");
    const refusal = this.#refusal?.about === this.#question() && this.#refusal.message;
    const { value, error } = this.#preview;
    if (refusal && !value?.patch) return callout(linked(refusal), "bad");
    if (missing.length > 0) return hint(`Still to fill in: ${missing.join(", ")}.`);
    if (error) return hint(linked(error));
    if (!value?.patch)
      return value?.warning
        ? callout(value.warning)
        : value && [oddsView(table.state, kind.type, value), consequencesView(value)];
    const risky = this.droppable && Boolean(value.dropped?.length || value.needs_dice);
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
        checkbox(label("accept_dropped"), this.#acceptDropped, (on) => (this.#acceptDropped = on)),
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
    const outlook = this.#outlook(close);
    const rare = this.args.view(true);
    const realDice = table.mayEnterDice && this.#mayRoll();
    const about = kind.description.replace(/`([^`]+)`/g, (_, name) => `“${label(name)}”`);
    const previewed = this.#preview.fresh && this.#preview.value !== undefined;
    const complete = this.args.missing().length === 0;
    const pointless = kind.type === "Correct" && Boolean(this.#preview.value?.unchanged);
    const waiting = this.#sending || pointless || (this.rewinds && complete && !previewed);
    return form(".command",
      () => waiting || this.#submit(close),
      h(".fields", null, this.args.view()),
      (rare.length > 0 || realDice) &&
        folded("More options",
          h(".fields", null,
            rare,
            realDice &&
              labelled("Faces of real dice, in order",
                input(this.#faces, (text) => (this.#faces = text), { placeholder: "57 12 9" }),
              ),
          ),
        ),
      folded("What this does", hint(about)),
      h(".outlook", { "aria-live": "polite", onmount: (it) => (this.#element = it) }, outlook),
      this.#sending &&
        !table.online &&
        callout("You are offline. This will be sent as soon as the server is back, even if you close it."),
      h(".buttons.end", null,
        this.#override(close),
        submitButton(this.layout.verb, { "aria-disabled": waiting }),
      ),
    );
  }
}

/** @param {Table} table @param {string} type @param {Opening} [opening] */
export function openCommand(table, type, opening = {}) {
  const { open } = layoutOf(type);
  if (open) return open(table);
  const dialog = new CommandForm(table, type, opening);
  openDialog(opening.title ?? spaced(type), (close) => dialog.view(close));
}

/**
 * A button for a command's form, if this member is offered that command.
 * @param {Scene} scene
 * @param {string} type
 * @param {Content} words
 * @param {Opening & {kind?: string}} [opening]
 */
export function commandButton({ table, state }, type, words, opening = {}) {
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

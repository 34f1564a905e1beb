/** Opening the secrets of a fight or an evening: the offer, and the dialog with its preview. */
/** @import {Table} from "../table/table.js" */
/** @import {Json, LogEvent, Preview} from "../table/types.js" */
/** @import {Choice} from "../ui/widgets.js" */
/** @import {Stretch} from "./stretches.js" */
import { RollbookError } from "/client/index.js";
import { fromPacks } from "../pack-support/registry.js";
import { choicesOf, isKind } from "../table/names.js";
import { h } from "../ui/dom.js";
import { explain } from "../ui/failures.js";
import { openDialog } from "../ui/overlays.js";
import { Remote } from "../ui/remote.js";
import { attempt } from "../ui/screen.js";
import {
  button,
  callout,
  checkbox,
  folded,
  form,
  hint,
  input,
  labelled,
  select,
  submitButton,
  whenLoaded,
} from "../ui/widgets.js";
import { counted } from "../ui/words.js";
import { eveningsOf, fightsIn } from "./stretches.js";

const MOST_LISTED = 500;

/** @param {string} name @param {import("../ui/dom.js").Content[]} lines */
function listView(name, lines) {
  return h("ul.consequences", { "aria-label": name, tabindex: 0 },
    lines.slice(0, MOST_LISTED).map((line) => h("li", null, line)),
    lines.length > MOST_LISTED && h("li", null, `…and ${lines.length - MOST_LISTED} more.`),
  );
}

/** @param {Json} opens */
function opensView({ lines, rolls, whole, withheld, also_shows: also }) {
  /** @type {Json[][]} */
  const [commands, told] = [true, false].map((isCommand) =>
    lines.filter((/** @type {Json} */ each) => each.type !== "SeedKept" && Boolean(each.sent) === isCommand),
  );
  return [
    h("p", null,
      h("b", null, `Everyone will see ${counted(rolls, "roll")} and ${counted(told.length - rolls, "other line")}. `),
      whole
        ? "No roll here stays secret, so they all count in the fairness test."
        : "Other rolls here stay secret, so none counts in the fairness test.",
    ),
    also.length > 0 && callout(`This also shows the table: ${also.slice(0, MOST_LISTED).join("; ")}.`),
    listView("What will be opened", told.map(({ text }) => text)),
    commands.length > 0 &&
      folded(`The ${counted(commands.length, "command")} that rolled`,
        listView("Commands", commands.map(({ sent }) => h("code", null, sent))),
      ),
    withheld.length > 0 && [
      h("p", null, h("b", null, "These stay sealed:")),
      listView("Withheld",
        withheld.map((/** @type {Json} */ { text, holds }) => `${text} It would show ${holds}.`),
      ),
    ],
  ];
}

class SecretsForm {
  /** @type {Remote<Stretch[]>} */
  #stretches = new Remote();
  /** @type {Remote<Preview>} */
  #preview = new Remote();
  #character = "";
  #hidden = false;
  #refusal = "";

  /** @param {Table} table @param {Stretch} [stretch] */
  constructor(table, stretch) {
    this.table = table;
    this.stretch = stretch;
  }

  /** @returns {Promise<Stretch[]>} the latest first */
  async #load() {
    const { marks } = await this.table.client.get("/story/marks");
    return [...eveningsOf(this.table), ...fightsIn(marks)].sort((a, b) => b.after - a.after);
  }

  /** @param {Json} args @param {() => void} close */
  async #submit(args, close) {
    try {
      await this.table.give("OpenSecrets", args, { expect: this.table.seq });
      close();
    } catch (error) {
      this.#refusal = explain(error);
    }
  }

  /** @param {Stretch[]} stretches @param {() => void} close */
  #form(stretches, close) {
    const { table } = this;
    const { after, before } = (this.stretch ??= stretches[0]);
    const args = { after, before, character: this.#character || undefined, hidden: this.#hidden || undefined };
    const { value, error, fresh } = this.#preview.ask([args, table.version], () =>
      table.client.preview("OpenSecrets", args),
    );
    const pick = (/** @type {Partial<Stretch>} */ part) => {
      this.stretch = { title: "", after, before, ...part };
      this.#refusal = "";
    };
    const picked = stretches.findIndex((each) => each.after === after && each.before === before);
    /** @type {Choice[]} */
    const choices = stretches.map(({ title }, index) => [String(index), title]);
    /** @type {(words: string, value: number | undefined, set: (line?: number) => void) => any} */
    const line = (words, now, set) =>
      labelled(words,
        input(String(now ?? ""), (text) => set(text ? Number(text) : undefined), { type: "number", min: 0 }),
        "narrow",
      );
    const isReady = fresh && value !== undefined;
    return form(".command",
      () => isReady && this.#submit(args, close),
      h(".fields", null,
        labelled("Stretch",
          select(picked < 0 ? [["-1", "These lines"], ...choices] : choices, String(picked),
            (index) => pick({ before: undefined, ...stretches[Number(index)] }),
          ),
        ),
        isKind("character") &&
          labelled("Whose",
            select([["", "Everyone’s"], ...choicesOf(table.state, "character")], this.#character,
              (id) => (this.#character = id),
            ),
          ),
      ),
      isKind("character") &&
        checkbox("Also those still hidden", this.#hidden, (on) => (this.#hidden = on)),
      folded("Choose the lines",
        h(".fields", null,
          line("After line", after, (at) => pick({ after: at ?? 0 })),
          line("Before line", before, (at) => pick({ before: at })),
        ),
      ),
      h(".outlook", { "aria-live": "polite" }, error ? hint(error) : value?.opens && opensView(value.opens)),
      this.#refusal && callout(this.#refusal, "bad"),
      hint("Whispers, hands in play, templates, hidden abilities, notes and items are never opened. No undo seals anything again."),
      h(".buttons.end", null, submitButton("Open to everyone", { "aria-disabled": !isReady })),
    );
  }

  /** @param {() => void} close */
  view(close) {
    const stretches = this.#stretches.ask(this.table.connections, () => this.#load());
    return whenLoaded(stretches, (found) => this.#form(found, close));
  }
}

/** @param {Table} table @param {Stretch} [stretch] by default, the latest */
export function openSecrets(table, stretch) {
  const dialog = new SecretsForm(table, stretch);
  openDialog("Open secrets", (close) => dialog.view(close));
}

/** Asks the GM, when a fight or an evening has just ended with something sealed in it. */
export class SecretsOffer {
  /** @type {{ended: string, stretch: Stretch} | undefined} */
  #offer;

  /** @param {Table} table */
  constructor(table) {
    this.table = table;
    table.client.on("update", (update) => {
      if (!table.isGm) return;
      const events = /** @type {LogEvent[]} */ (update.events);
      if (events.some(({ type }) => type === "SecretsOpened")) this.#offer = undefined;
      if (events.some(({ type }) => type === "Corrected")) return;
      if (events.some(({ type }) => type === "EveningBegan"))
        void attempt(() => this.#consider("evening", async () => eveningsOf(table).at(-2)));
      else if (fromPacks("endsFight").some((ends) => events.some(ends)))
        void attempt(() => this.#consider("fight", () => this.#lastFight()));
    });
  }

  async #lastFight() {
    const { marks } = await this.table.client.get("/story/marks");
    return fightsIn(marks).findLast(({ before }) => before !== undefined);
  }

  /** @param {string} ended @param {() => Promise<Stretch | undefined>} find */
  async #consider(ended, find) {
    const stretch = await find();
    if (!stretch) return;
    try {
      await this.table.client.preview("OpenSecrets", { after: stretch.after, before: stretch.before });
    } catch (error) {
      if (!(error instanceof RollbookError)) throw error;
      // A stretch that is too long for one command can still be opened in parts.
      if (error.code !== "too_much_at_once") return;
    }
    this.#offer = { ended, stretch };
  }

  view() {
    const offer = this.#offer;
    return (
      offer &&
      h(".warning.mild", { key: "secrets" },
        h("p", null,
          h("b", null, `The ${offer.ended} is over. `),
          "Open its secret rolls, damage and healing, so that your players can check them?",
        ),
        button("See what that shows…", () => openSecrets(this.table, offer.stretch), "small"),
        button("Not now", () => (this.#offer = undefined), "small"),
      )
    );
  }
}

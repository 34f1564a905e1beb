/** The dice box's line: dice or any command, with how it is read and its odds before it is sent. */
/** @import {Candidate, ParsedLine} from "/client/index.js" */
/** @import {Table} from "../table/table.js" */
/** @import {Json} from "../table/types.js" */
import { RollbookError } from "/client/index.js";
import { h } from "../ui/dom.js";
import { button, callout, form, hint, input, submitButton } from "../ui/widgets.js";
import { oddsView } from "./odds.js";

/**
 * @typedef {object} Answer
 * @property {string} text
 * @property {ParsedLine} [line]
 * @property {string} [fault]
 * @property {Candidate[]} offers
 */

const MOST_OFFERS = 8;

export class TypedLine {
  #text = "";

  /** @param {Table} table @param {() => boolean} isSecret */
  constructor(table, isSecret) {
    this.table = table;
    this.isSecret = isSecret;
  }

  /** The arguments of a roll, if that is what the line holds. @returns {Json} */
  get dice() {
    const command = this.#answer().value?.line?.command;
    return command?.type === "RollDice" ? command.args : { expression: command ? "" : this.#text };
  }

  /** @returns {import("../ui/remote.js").Remote<Answer>} */
  #answer() {
    const [text, { table }] = [this.#text, this];
    const question = [text, text && table.version];
    return table.remote("typed line").ask(question, () => this.#read(text));
  }

  /** @param {string} text @returns {Promise<Answer>} */
  async #read(text) {
    const { client } = this.table;
    if (!text.trim()) return { text, offers: [] };
    try {
      const [line, offers] = await Promise.all([client.parse(text), client.complete(text)]);
      return { text, line, offers: line.command.type === "RollDice" ? [] : offers };
    } catch (error) {
      if (!(error instanceof RollbookError) || !error.candidates) throw error;
      const isDoubt = error.code === "ambiguous";
      const completions = isDoubt ? [] : await client.complete(text);
      const offers = completions.length ? completions : error.candidates;
      return { text, fault: error.message, offers };
    }
  }

  /** Null if it would be open, though Secret is ticked. @param {ParsedLine} line */
  #args({ command: { type, args } }) {
    if (!this.isSecret()) return args;
    const kind = this.table.commands.find((each) => each.type === type);
    return kind?.args.properties?.secret ? { ...args, secret: true } : null;
  }

  async #send() {
    const [text, { table }, shown] = [this.#text, this, this.#answer().value];
    const asked = table.questions.open;
    // What was on show is what is sent. A line that is not read yet shows its own fault.
    const line = shown?.text === text ? shown.line : await table.client.parse(text).catch(() => {});
    const args = line && this.#args(line);
    if (!line || !args || this.#text !== text) return;
    const { type } = line.command;
    // Dice stay, to be rolled again.
    if (type !== "RollDice") this.#text = "";
    await table.give(type, args, { asked }).catch((error) => {
      this.#text ||= text;
      throw error;
    });
  }

  /** @param {ParsedLine} line @param {boolean} isRead whether it is the line as it stands */
  #outlook(line, isRead) {
    const [{ table }, { type }, args] = [this, line.command, this.#args(line)];
    if (!args) return [hint(line.reading), callout("That cannot be secret. Untick Secret.")];
    const { value, error, fresh } = table.preview(`typed ${type}`, type, args);
    const dice = fresh && value?.reading && `Read as ${value.reading}`;
    return [
      h("p.hint", { role: "status" }, isRead ? line.reading : "Reading…"),
      isRead && dice && hint(dice),
      error && hint(error),
      value?.warning && callout(value.warning),
      value && oddsView(table.state, type, value),
    ];
  }

  /** @param {Candidate} offer */
  #take({ text }) {
    this.#text = `${text}${text.endsWith("=") ? "" : " "}`;
    document.getElementById("typed-line")?.focus();
  }

  view() {
    const { value, error } = this.#answer();
    const shown = this.#text.trim() ? value : undefined;
    const isDice = (shown?.line?.command.type ?? "RollDice") === "RollDice";
    return [
      form(".inline",
        () => this.#send(),
        input(this.#text, (text) => (this.#text = text), {
          id: "typed-line",
          placeholder: `3d6+2, ${this.table.withdrawn("commands", "Attack") ? "note Hello" : "attack orc"}…`,
          "aria-label": "Dice or a command",
          required: true,
          autocapitalize: "none",
        }),
        submitButton(isDice ? "Roll" : "Send"),
      ),
      (error ?? shown?.fault) && h("p.hint", { role: "status" }, error ?? shown?.fault),
      shown?.line && this.#outlook(shown.line, shown.text === this.#text),
      shown && shown.offers.length > 0 &&
        h(".buttons", { role: "group", "aria-label": "Suggestions" },
          shown.offers
            .slice(0, MOST_OFFERS)
            .map((offer) => button(offer.label, () => this.#take(offer), "small")),
        ),
    ];
  }
}

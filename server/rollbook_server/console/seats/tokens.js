/** The other tokens that can act in this member's seat. */
/** @import {Table} from "../table/table.js" */
/** @typedef {Awaited<ReturnType<Table["client"]["tokens"]>>[number]} Token */
import { seatsAt } from "../lobby/seats.js";
import { h } from "../ui/dom.js";
import { confirmThen, notify } from "../ui/overlays.js";
import { Remote } from "../ui/remote.js";
import { Kept } from "../ui/storage.js";
import { button, hint, panel, whenLoaded } from "../ui/widgets.js";
import { counted, wallTime } from "../ui/words.js";

const NEWS = ["TokenIssued", "TokensEnded"];

export class Tokens {
  /** @type {Remote<Token[]>} */
  #all = new Remote();
  #changedAt = 0;
  /** The position of the latest that the member knows of. @type {Kept<number> | undefined} */
  #noted;

  /** @param {Table} table */
  constructor(table) {
    this.table = table;
    table.client.on("update", ({ seq, events }) => {
      const isNews = (/** @type {{type?: string, data?: any}} */ { type = "", data }) =>
        NEWS.includes(type) && data.member === table.you.id;
      if (events.some(isNews)) this.#changedAt = seq;
    });
  }

  #ask() {
    const { client, connections } = this.table;
    return this.#all.ask([connections, this.#changedAt], () => client.tokens());
  }

  #end() {
    confirmThen("End the other tokens",
      "Every other link to your seat stops working at once, on every device. This one stays. The table is told.",
      "End them",
      async () => {
        await this.table.client.endOtherTokens();
        notify("Only your own link works now.");
      },
    );
  }

  warning() {
    const { seat, you } = this.table;
    const noted = (this.#noted ??= new Kept("localStorage", `tokens.${seat.session}.${you.id}`, 0));
    const all = this.#ask().value ?? [];
    const mine = all.find(({ current }) => current)?.issued_at ?? 0;
    // A GM knows of the tokens that they issued, and of those in a seat that they have taken.
    const gm = seatsAt(seat.session).find(({ role }) => role === "gm")?.member;
    const unknown = all.filter(
      ({ current, issued_at: at, member }) =>
        !current && at > noted.get() && !(gm && (member === gm || (gm === you.id && at < mine))),
    );
    const latest = unknown.at(-1);
    return (
      latest &&
      h(".warning.mild", { key: "tokens" },
        h("p", null,
          h("b", null, "Your seat has another token. "),
          `${latest.by} issued it at line ${latest.issued_at}. Whoever has it can see your secrets and act as you.`,
        ),
        button("End it…", () => this.#end(), "small"),
        button("I know of it", () => noted.set(latest.issued_at), "small"),
      )
    );
  }

  view() {
    const remote = this.#ask();
    const others = (remote.value ?? []).filter(({ current }) => !current);
    return panel("Your seat’s tokens",
      others.length > 0 && button("End the others…", () => this.#end(), "small"),
      whenLoaded(remote, () => [
        hint(
          others.length > 0
            ? `Besides the link that you came by, ${counted(others.length, "other")} can act in your seat:`
            : "Only the link that you came by can act in your seat.",
        ),
        h("ul", null,
          others.map(({ issued_at: at, by, time }) =>
            h("li", { key: at }, `Issued by ${by}, ${wallTime(time)} (line ${at})`),
          ),
        ),
      ]),
    );
  }
}

/** A past line shows the game as it stood then. This says so if it was corrected afterwards. */
/** @import {Content} from "../ui/dom.js" */
/** @import {Replay} from "./replay.js" */
/** @import {State} from "../table/types.js" */
import { callout, checkbox, hint } from "../ui/widgets.js";
import { linked } from "./links.js";

export class LaterCorrections {
  #wanted = false;

  /** @param {Replay} replay @returns {{notice?: Content, state?: State}} the state, if corrected */
  at({ table, moment, eyes, playing }) {
    if (!moment || playing || moment.seq === table.seq) return {};
    const asked = { at: moment.seq, as: eyes, corrected: this.#wanted };
    const { value, error, fresh } = table
      .remote("later corrections")
      .ask([asked, table.version], () => table.client.get("/state", asked));
    /** @type {number[] | undefined} */
    const lines = value?.seq === moment.seq ? value.corrected_later : undefined;
    if (!lines && !(error && this.#wanted)) return {};
    const state = this.#wanted && fresh ? value?.state : undefined;
    const notice = callout([
      state
        ? linked(`This is the game as it was later corrected, at line ${lines?.join(", ")}. `)
        : "This is the game as it stood then. It was corrected later. ",
      table.isGm && checkbox("Show it as corrected", this.#wanted, (on) => (this.#wanted = on)),
      error && hint(linked(error)),
    ]);
    return { notice, state };
  }
}

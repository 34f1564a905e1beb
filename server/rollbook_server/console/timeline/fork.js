/** A new session from an old position, with the hands that it would expose shown first. */
/** @import {Table} from "../table/table.js" */
import { sit } from "../lobby/seats.js";
import { h } from "../ui/dom.js";
import { openDialog } from "../ui/overlays.js";
import { Remote } from "../ui/remote.js";
import { callout, form, hint, input, labelled, submitButton, whenLoaded } from "../ui/widgets.js";
import { linked } from "./links.js";
import { seenView } from "./rewind.js";

/** @param {Table} table @param {number} at */
export function openFork(table, at) {
  let name = `${table.client.session.name.slice(0, 180)}, another way`;
  /** @type {Remote<{at: number, exposes: import("../table/types.js").Seen[], uncorrects?: number[]}>} */
  const preview = new Remote();
  let busy = false;
  const fork = async () => {
    busy = true;
    sit(await table.client.post("/forks", { at, name }).finally(() => (busy = false)));
  };
  openDialog("Fork the session", () =>
    form(".command", fork,
      labelled("Name of the new session",
        input(name, (text) => (name = text), { required: true }),
      ),
      whenLoaded(
        preview.ask(table.version, () => table.client.post("/forks/preview", { at })),
        (found) => [
          hint(
            linked(`It starts from line ${found.at}, with the same seats and dice of its own. `),
            "This session stays as it is. Your players will need new codes for the new one.",
          ),
          found.uncorrects &&
            callout(
              linked(`It gets the game as it stood then, without what was corrected later, at line ${found.uncorrects.join(", ")}.`),
            ),
          found.exposes.length > 0
            ? callout([
                h("b", null, "Playing it would expose hands that are still secret here:"),
                seenView(table, found.exposes),
              ])
            : callout("It exposes no hand that is still secret.", "good"),
        ],
      ),
      h(".buttons.end", null,
        submitButton("Fork and open it", { disabled: busy || !preview.value }),
      ),
    ),
  );
}

/** What everyone at a table has to know at once: the server is away, or something is amiss. */
/** @import {LiveTable} from "./live-table.js" */
import { witnessWarnings } from "../proof/witnesses.js";
import { appWarning } from "../seats/apps.js";
import { invitationWarning } from "../seats/for-two.js";
import { linked } from "../timeline/links.js";
import { h } from "../ui/dom.js";
import { button, folded } from "../ui/widgets.js";
import { proposalWarning } from "./proposal.js";

/** @param {LiveTable} table */
export function warningsView(table) {
  const { client } = table;
  const { rewritten, keyChange } = client;
  return h(".warnings", { role: "alert" },
    !table.answering &&
      h(".warning.mild", null,
        h("p", null,
          h("b", null, table.online ? "The server is not answering. " : "Offline. "),
          "Reconnecting by itself; whatever you do meanwhile is sent once it is back.",
        ),
      ),
    [...table.rules.failures].map(([title, reason]) =>
      h(".warning.mild", { key: title },
        h("p", null,
          h("b", null, `The console’s part for ${title} has failed. `),
          "Those rules still work, on a plain page. Reload to try it again. ",
          h("code", null, reason),
        ),
        button("Dismiss", () => table.rules.failures.delete(title), "small"),
      ),
    ),
    witnessWarnings(table),
    table.tokens.warning(),
    appWarning(table),
    invitationWarning(table),
    proposalWarning(table),
    table.secretsOffer.view(),
    keyChange &&
      h(".warning", null,
        h("p", null,
          h("b", null, "This server signs with a different key than before. "),
          "Ask the host why: a new data folder does this, and so would an impostor. ",
          "Nothing is sent until you accept it.",
        ),
        button("Accept the new key", () => client.acceptKey(), "small"),
      ),
    rewritten &&
      h(".warning", null,
        h("div", null,
          h("b", null, "The log is not the one that you were shown. "),
          "A restored backup does this, and so would a rewritten history. ",
          linked(`This browser had seen it up to line ${rewritten.remembered.seq}.`, client.seq),
          rewritten.remembered.seq > client.seq && linked(` The log now ends at line ${client.seq}.`),
          folded("What it had seen", h("code", null, `${rewritten.remembered.seq}:${rewritten.remembered.hash}`)),
        ),
        button("I have noted it", () => (client.rewritten = null), "small"),
      ),
  );
}

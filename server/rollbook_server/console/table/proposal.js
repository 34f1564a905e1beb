/** The open proposal: one member asks for a command, and another agrees to it or turns it down. */
/** @import {Table} from "./table.js" */
/** @import {Proposal} from "./types.js" */
import { consequencesView } from "../forms/command.js";
import { rewindView } from "../timeline/rewind.js";
import { h } from "../ui/dom.js";
import { plainly } from "../ui/failures.js";
import { openDialog } from "../ui/overlays.js";
import { button, hint, whenLoaded } from "../ui/widgets.js";
import { nameOf } from "./names.js";
import { wordsFor } from "./outgoing.js";

/** @param {Table} table @param {Proposal} proposal */
function openProposal(table, proposal) {
  const { member, command, args } = proposal;
  openDialog(`${nameOf(table.state, "member", member)} proposes`, (done) => {
    if (JSON.stringify(table.state.proposal) !== JSON.stringify(proposal)) return hint("It is no longer open.");
    const preview = table.preview("proposal", command, args);
    const agree = () => (done(), table.give(command, args, { expect: table.seq }));
    return [
      h("p", null, h("b", null, wordsFor(table.state, command, args))),
      whenLoaded(preview, (found) =>
        found.patch
          ? rewindView(table, found, null)
          : (consequencesView(found) ?? hint(plainly(table.catalog.command(command).description))),
      ),
      h(".buttons.end", null,
        button("Turn it down", () => (done(), table.give("DropProposal"))),
        button("Agree", agree, "primary", { disabled: !preview.fresh || !preview.value }),
      ),
    ];
  });
}

/** @param {Table} table */
export function proposalWarning(table) {
  const { state, you } = table;
  const { proposal } = state;
  const own = proposal?.member === you.id;
  if (!proposal || !(own || table.keepsHouse)) return null;
  const who = own ? "You propose" : `${nameOf(state, "member", proposal.member)} proposes`;
  return h(".warning.mild", { key: "proposal" },
    h("p", null, h("b", null, `${who}: `), wordsFor(state, proposal.command, proposal.args)),
    own
      ? button("Withdraw", () => table.give("DropProposal"), "small")
      : button("Look at it…", () => openProposal(table, proposal), "small"),
  );
}

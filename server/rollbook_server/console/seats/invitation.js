/** A seat's link and its QR code. */
/** @import {Table} from "../table/table.js" */
/** @typedef {{member: string, token: string}} Invitation */
import { linkTo } from "../lobby/seats.js";
import { nameOf } from "../table/names.js";
import { h } from "../ui/dom.js";
import { notify, openDialog } from "../ui/overlays.js";
import { button, callout, hint, whenLoaded } from "../ui/widgets.js";

const QUIET_ZONE = 4;
const ONLY_HERE = /^(localhost|.*\.localhost|127\..*|0\.0\.0\.0|\[::1?\])$/;

/** @param {Table} table */
function addressOf(table) {
  return table.publicUrl ?? location.origin;
}

/** @param {Table} table */
export function reachWarning(table) {
  const { hostname } = new URL(addressOf(table));
  return (
    ONLY_HERE.test(hostname) &&
    callout([
      h("b", null, "A phone cannot reach this address. "),
      `Links to ${hostname} open only on this computer. `,
      "For phones on your Wi-Fi, start the server again with ",
      h("code", null, "rollbook serve --lan"),
      ", and then make new codes.",
    ])
  );
}

/** @param {string[]} rows @param {string} name */
function qrView(rows, name) {
  const size = rows.length + 2 * QUIET_ZONE;
  const squares = rows.flatMap((row, y) =>
    [...row.matchAll(/1+/g)].map((run) => `M${run.index} ${y}h${run[0].length}v1H${run.index}z`),
  );
  return h("svg.qr",
    {
      viewBox: `${-QUIET_ZONE} ${-QUIET_ZONE} ${size} ${size}`,
      role: "img",
      "aria-label": `QR code for ${name}`,
    },
    h("rect", { x: -QUIET_ZONE, y: -QUIET_ZONE, width: size, height: size, fill: "#fff" }),
    h("path", { d: squares.join(""), fill: "#000" }),
  );
}

/**
 * Without HTTPS there is no clipboard to write to, so the link is left selected.
 * @param {string} link
 * @param {Element} holder
 */
async function copy(link, holder) {
  getSelection()?.selectAllChildren(holder);
  const copied = await navigator.clipboard?.writeText(link).then(
    () => true,
    () => false,
  );
  notify(copied ? "The link is copied." : "The link is selected: copy it from there.");
}

/** @param {Table} table @param {Invitation} invitation */
function ticketView(table, { member, token }) {
  const link = linkTo(addressOf(table), { session: table.seat.session, token });
  const name = nameOf(table.state, "member", member);
  const code = table
    .remote(link)
    .ask(table.connections, () => table.client.post("/qr", { text: link }));
  return h("article.ticket", { key: member, "aria-label": `Invitation for ${name}` },
    h("small", null, table.client.session.name),
    h("h3", null, name),
    whenLoaded(code, ({ rows }) => qrView(rows, name)),
    h("code", null, link),
    h("button.small",
      { type: "button", onclick: (event) => copy(link, event.currentTarget.previousSibling) },
      "Copy the link",
    ),
    table.state.members[member]?.role === "spectator" &&
      h("small.unprinted", null, "For a stream, add ", h("kbd", null, "&view=compact"), " to its end."),
  );
}

/** The link that this page came by. @param {Table} table */
export function openOwnLink(table) {
  openDialog("Your link", () => [
    reachWarning(table),
    h(".tickets", null, ticketView(table, { member: table.you.id, token: table.seat.token })),
    hint("Whoever holds this link holds your seat. Keep a copy where only you can find it."),
    hint(
      "Safari forgets a seat after a week without a visit. To keep yours, choose ",
      h("b", null, "Add to Home Screen"),
      " in the browser’s Share menu or main menu.",
    ),
  ]);
}

/** @param {Table} table @param {Invitation[]} invitations */
export function openInvitations(table, invitations) {
  const several = invitations.length > 1;
  openDialog(
    several ? "Codes for the next session" : "Invitation",
    () => [
      reachWarning(table),
      h(".tickets", null,
        invitations.map((invitation) => ticketView(table, invitation)),
      ),
      h(".buttons.apart.unprinted", null,
        hint(
          invitations.some(({ member }) => table.state.for_two?.invited.includes(member))
            ? "Send this to your friend. It works once, and their seat then has a link that you never see."
            : "Whoever holds a code holds its seat. You are shown these only this once.",
        ),
        button("Print", () => print(), several ? "primary" : ""),
      ),
    ],
    several ? "printed broad" : "printed",
  );
}

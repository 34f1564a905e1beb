/** The seats of a table for two. An invitation works once, since the friend who sent it has seen it. */
/** @import {Seat} from "../lobby/seats.js" */
/** @import {Table} from "../table/table.js" */
/** @import {Member} from "../table/types.js" */
import { remember, seatsAt, sit } from "../lobby/seats.js";
import { h } from "../ui/dom.js";
import { confirmThen } from "../ui/overlays.js";
import { button, emptyState } from "../ui/widgets.js";
import { openInvitations } from "./invitation.js";

/** The other player, at a table for two. @param {Table} table */
export function friendAt({ state, you }) {
  const players = Object.values(state.members).filter(({ role }) => role === "player");
  return state.for_two && you.role === "player" ? players.find(({ id }) => id !== you.id) : undefined;
}

/** @param {Table} table @param {string} member */
export function isInvited({ state }, member) {
  return Boolean(state.for_two?.invited.includes(member));
}

/** The friend's seat, if this browser holds it. @param {Table} table @returns {Seat | undefined} */
export function friendsSeat(table) {
  return seatsAt(table.seat.session).find(({ member }) => member && member === friendAt(table)?.id);
}

/** Trades the invitation for a token that only this browser has. @param {Table} table */
export async function takeSeat({ client, seat, you }) {
  const { token } = await client.post(`/members/${you.id}/token`, {});
  const taken = { session: seat.session, token, member: you.id, invitation: seat.token };
  remember(taken);
  sit(taken);
}

/** For whoever opens the link that they were to send. @param {Table} table @param {Seat} own */
export function notYoursView(table, own) {
  const { name } = table.you;
  return emptyState("lock", `This invitation is for ${name}`,
    `It works only once, so send it to ${name} unopened.`,
    button("Back to my seat", () => sit(own), "primary"),
    button(`I am ${name}`, () => takeSeat(table), "quiet"),
  );
}

/** @param {Table} table */
export function replaceOwnLink(table) {
  confirmThen("Replace your link",
    "This browser gets a new link, and every older one stops working at once, on every device.",
    "Replace it",
    () => takeSeat(table),
  );
}

/** @param {Table} table @param {Member} friend */
export function inviteAgain(table, { id, name }) {
  confirmThen(`A new invitation for ${name}`,
    `Every older link to ${name}’s seat stops working at once, and no cards are dealt until ${name} opens the new one.`,
    "Make the invitation",
    async () => openInvitations(table, [await table.client.post(`/members/${id}/token`, {})]),
  );
}

/** @param {Table} table */
export function invitationWarning(table) {
  const friend = friendAt(table);
  return (
    friend &&
    isInvited(table, friend.id) &&
    h(".warning.mild", { key: "invited" },
      h("p", null, h("b", null, `${friend.name} has not opened the invitation yet. `), "The next deal waits for that."),
      button("New invitation…", () => inviteAgain(table, friend), "small"),
    )
  );
}

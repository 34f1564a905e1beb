/** The seats that this browser holds, and which of them this tab is in. */
/**
 * At a table for two, `invitation` is the token that was traded for this one, and `friend` the
 * invitation that is yet to be shown.
 * @typedef {{session: string, token: string, member?: string, name?: string, role?: string, title?:
 *   string, invitation?: string, friend?: {member: string, token: string}}} Seat
 */
import { notify } from "../ui/overlays.js";
import { redraw } from "../ui/screen.js";
import { Kept } from "../ui/storage.js";

/** @type {Kept<Seat[]>} */
const remembered = new Kept("localStorage", "seats", []);
/** @type {Kept<Seat | false>} */
const inThisTab = new Kept("sessionStorage", "seat", /** @type {Seat | false} */ (false));
/** Whether this tab shows a spectator's page in its compact form. */
export const compact = new Kept("sessionStorage", "compact", false);
export const hostKey = new Kept("localStorage", "host", "");

export function seats() {
  return remembered.get();
}

/** @param {string} session */
export function seatsAt(session) {
  return seats().filter((seat) => seat.session === session);
}

export function currentSeat() {
  return inThisTab.get();
}

/** @param {Seat | false} seat false leaves for the lobby */
export function sit(seat) {
  inThisTab.set(seat);
  redraw();
}

/** The latest token for a seat replaces the one before. @param {Seat} seat */
export function remember(seat) {
  const replaced = (/** @type {Seat} */ { session, member, token }) =>
    token === seat.token || (member && session === seat.session && member === seat.member);
  remembered.set([seat, ...seats().filter((each) => !replaced(each))]);
}

/** @param {Seat} seat */
export function forget(seat) {
  remembered.set(seats().filter(({ token }) => token !== seat.token));
}

/** The secret sits in the fragment, which no server is sent. */
export const linkTo = (/** @type {string} */ address, /** @type {Record<string, string>} */ seat) =>
  `${address}/#${new URLSearchParams(seat)}`;

/**
 * An icon's link also names its member. It cannot change, so a token that is held for them wins.
 * So does the one for which an invitation was traded.
 * @param {URLSearchParams} fragment
 * @returns {Seat | undefined}
 */
export function seatIn(fragment) {
  const [session, member, token] = ["session", "member", "token"].map((name) => fragment.get(name));
  if (!session) return undefined;
  const held = seatsAt(session).find((seat) => seat.member === member || seat.invitation === token);
  return held ?? (token ? { session, token } : undefined);
}

/** @type {{session: string, roll: number} | undefined} */
let linkedCase;

/** The roll at this table that a link has named, given once. @param {string} session */
export function takeLinkedRoll(session) {
  if (linkedCase?.session !== session) return undefined;
  const { roll } = linkedCase;
  linkedCase = undefined;
  return roll;
}

/** A link to a roll's case is for anyone, so it needs a seat that is held. @param {URLSearchParams} fragment */
function seatForCase(fragment) {
  const [session, roll] = [fragment.get("session"), fragment.get("roll") ?? ""];
  if (!session || !/^\d{1,15}$/.test(roll)) return undefined;
  linkedCase = { session, roll: Number(roll) };
  const seat = [currentSeat(), ...seats()].find((each) => each && each.session === session);
  if (!seat) notify(`To see roll ${roll}, open the link of your seat at that table.`);
  return seat;
}

/** Takes the secret out of the address bar, where it could be seen or passed on by mistake. */
export function followLink() {
  const given = new URLSearchParams(location.hash.slice(1));
  const [key, seat] = [given.get("host"), seatIn(given) ?? seatForCase(given)];
  if (key) hostKey.set(key);
  if (seat) compact.set(given.get("view") === "compact");
  if (seat || key) sit(seat ?? false);
  if (location.hash) history.replaceState(null, "", location.pathname);
}

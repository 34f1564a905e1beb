/** What the holder of a key can do to one session: enter it, archive it, hand it over or erase it. */
/** @import {Host} from "/client/index.js" */
/** @import {Key} from "./keys.js" */
/** @typedef {Awaited<ReturnType<Host["sessions"]>>[number]} Listed */
import { Rollbook, RollbookError } from "/client/index.js";
import { h } from "../ui/dom.js";
import { Mistake } from "../ui/failures.js";
import { fileName, save } from "../ui/files.js";
import { confirmThen, notify, openDialog } from "../ui/overlays.js";
import { button, hint, labelled, select } from "../ui/widgets.js";
import { counted } from "../ui/words.js";
import { forget, remember, seatsAt, sit } from "./seats.js";

/**
 * The GM's seat, or that of the player who started a table for two. A seat that is already held
 * spares the table the notice of a new token, but it may have been renewed from another device.
 * @param {Host} host
 * @param {Listed} listed
 * @returns {Promise<import("./seats.js").Seat>}
 */
export async function ownSeat(host, { session, for_two: forTwo }) {
  for (const held of seatsAt(session).filter(({ role }) => role === (forTwo ? "player" : "gm"))) {
    try {
      await new Rollbook({ url: location.origin, ...held }).get("/events", { limit: 1 });
    } catch (error) {
      if (error instanceof RollbookError && error.code === "bad_token") {
        forget(held);
        continue;
      }
    }
    return held;
  }
  return host.reopen(session);
}

/** @param {Host} host @param {Listed} listed */
async function saveExport(host, listed) {
  const { session, name, for_two: forTwo } = listed;
  const seat = await ownSeat(host, listed);
  remember({ ...(forTwo ? { role: "player" } : { role: "gm", name: "GM" }), title: name, ...seat });
  const response = await new Rollbook({ url: location.origin, ...seat }).fetch("/export?whole=true");
  if (response.status === 403) throw new Mistake("First agree with your friend to share the whole log, under Record.");
  if (!response.ok) throw new Mistake(`The export failed: the server answered ${response.status}.`);
  save(fileName(name, session, "export.jsonl"), await response.blob());
}

/** @param {Host} host @param {Listed} listed @param {() => void} changed */
function offerToErase(host, listed, changed) {
  const { session, name, seq } = listed;
  const erase = async () => {
    await host.delete(session).finally(changed);
    seatsAt(session).forEach(forget);
    notify(`“${name}” is erased.`);
  };
  openDialog(`Erase “${name}”`, (done) => [
    h("p", null,
      `This erases its ${counted(seq, "line")} for good, and its players are told that it is gone. `,
      "Save its export first: you can import that here or on any other server.",
      listed.for_two && " It goes as far as you two last agreed to share the whole log, under Record.",
    ),
    h(".buttons.end", null,
      button("Cancel", done),
      button("Save its export", () => saveExport(host, listed), "primary"),
      button("Erase for good", () => (done(), erase())),
    ),
  ]);
}

/** @param {Host} host @param {Listed} listed */
function offerNewLink(host, { session, for_two: forTwo }) {
  confirmThen(forTwo ? "End your old links" : "End the GM’s old links",
    forTwo
      ? "You get the seat that started this table, and every other link to it stops working at once. Your friend’s link stays."
      : "You get the GM’s seat, and every other link to it stops working at once. The players’ links stay.",
    "End them and open",
    async () => sit(await host.reopen(session, { keep: false })),
  );
}

/**
 * @param {Host} host
 * @param {Listed} listed
 * @param {Key[]} keys The GMs' keys, which only the host knows.
 * @param {() => void} changed
 */
export function openSessionTools(host, listed, keys, changed) {
  const { session, name, archived, key_id: owner } = listed;
  /** @type {import("../ui/widgets.js").Choice[]} */
  const owners = [["", "The host"], ...keys.map((key) => /** @type {[string, string]} */ ([key.id, key.name]))];
  if (owner && !keys.some(({ id }) => id === owner)) owners.push([owner, "A revoked key"]);
  openDialog(name, (done) => [
    h(".buttons", null,
      button(archived ? "Take out of the archive" : "Archive", () =>
        (done(), host.archive(session, !archived).finally(changed)),
      ),
      button(listed.for_two ? "Your link is lost…" : "The GM’s link is lost…", () => (done(), offerNewLink(host, listed))),
      button("Erase…", () => (done(), offerToErase(host, listed, changed))),
    ),
    hint("An archived session is only put away in this list. Its links keep working."),
    keys.length > 0 &&
      labelled("Belongs to",
        select(owners, owner ?? "", (key) => (done(), host.handOver(session, key || null).finally(changed))),
      ),
  ]);
}

/** Enters a table from one seat, and shows why when that fails or has to wait. */
/** @import {Seat} from "../lobby/seats.js" */
/** @import {Table} from "./table.js" */
import { RollbookError } from "/client/index.js";
import { fetchCatalog, published } from "../forms/catalog.js";
import { offerToInstall } from "../lobby/home-screen.js";
import { forget, remember, seats, sit, takeLinkedRoll } from "../lobby/seats.js";
import { openCase } from "../proof/case.js";
import { friendsSeat, isInvited, notYoursView, takeSeat } from "../seats/for-two.js";
import { openInvitations } from "../seats/invitation.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { closeDialogs } from "../ui/overlays.js";
import { attempt } from "../ui/screen.js";
import { button, emptyState } from "../ui/widgets.js";
import { compactView, isCompact } from "./compact.js";
import { LiveTable } from "./live-table.js";
import { Shell } from "./shell.js";

/** @param {string} kind */
const leave = (kind) => button("Go to the lobby", () => sit(false), kind);

/** @param {Table | undefined} table */
function reason(table) {
  const error = table?.client.error;
  const own = !error && table?.online && isInvited(table, table.you.id) && friendsSeat(table);
  if (table && own) return notYoursView(table, own);
  if (!error)
    return emptyState("die", "Finding your seat…",
      "If the server is away, this keeps trying by itself.",
      leave("quiet"),
    );
  if (error.code === "session_gone")
    return emptyState("door", "This session is gone",
      "It has been erased from this server. Ask your GM whether it is played on elsewhere.",
      button("Forget this seat", () => (forget(table.seat), sit(false)), "primary"),
      leave("quiet"),
    );
  if (error.code !== "missing_pack")
    return emptyState("lock", "This link no longer opens a seat",
      "It has been revoked, replaced or used up. Ask your GM, or the friend who invited you, for a new one.",
      leave("primary"),
    );
  return emptyState("book", "This table needs rules that the server lacks",
    `${error.message} Your seat is kept, and nothing of the game is lost.`,
    button([icon("download"), "Save my export"], () => table.download("/export", "export.jsonl"),
      "primary",
    ),
    button("Try again", () => location.reload()),
    leave("quiet"),
  );
}

/** @param {Table | undefined} table */
function doorwayView(table) {
  return h("main.doorway", null, h("h1.unseen", null, "Rollbook"), reason(table));
}

const RETRY_MS = 2000;

export class Visit {
  /** @type {LiveTable | undefined} */
  #table;
  /** @type {Shell | undefined} */
  #shell;
  /** @type {Seat | undefined} */
  #kept;
  /** @type {Seat["friend"]} */
  #friend;
  #over = false;

  /** @param {Seat} seat */
  constructor(seat) {
    const { friend, ...own } = seat;
    this.seat = own;
    this.#friend = friend;
    // An invitation is shown once, and not again after a reload.
    if (friend) sit(own);
    void attempt(() => this.#arrive());
  }

  async #arrive() {
    const found = await Promise.all([fetchCatalog(), published("/v1/server")]).catch(() => null);
    if (this.#over) return;
    if (!found) return void setTimeout(() => attempt(() => this.#arrive()), RETRY_MS);
    const table = (this.#table = new LiveTable(this.seat, found[0], found[1].public_url));
    table.client.on("status", () => this.#turnedAway(table.client.error?.code));
    try {
      await table.client.connect();
    } catch (error) {
      if (error instanceof RollbookError) return;
      throw error;
    }
    if (isInvited(table, table.you.id)) return friendsSeat(table) ? undefined : takeSeat(table);
    await table.rules.follow();
    if (this.#over) return;
    this.#keepSeat(table);
    table.client.on("state", () => this.#keepSeat(table));
    table.news.resume();
    table.outgoing.resume();
    this.#shell = new Shell(table);
    if (this.#friend) openInvitations(table, [this.#friend]);
  }

  /** Once, and again whenever the seat or the session is renamed. @param {LiveTable} table */
  #keepSeat({ client: { you, session } }) {
    if (this.#kept?.name === you.name && this.#kept.title === session.name) return;
    const seat = { ...this.seat, member: you.id, name: you.name, role: you.role, title: session.name };
    remember(seat);
    if (!this.#kept) offerToInstall(seat);
    this.#kept = seat;
  }

  /** @param {string | undefined} code */
  #turnedAway(code) {
    if (!code || !["bad_token", "missing_pack", "session_gone"].includes(code)) return;
    closeDialogs();
    // The host may yet restore a backup, so the seat stays until its holder lets it go.
    if (code === "session_gone") return;
    if (code === "bad_token") return forget(this.seat);
    // A link that is opened for the first time has had no welcome to be remembered by.
    if (!seats().some(({ token }) => token === this.seat.token))
      remember({ ...this.seat, title: "A table that awaits its rules" });
  }

  end() {
    this.#over = true;
    this.#shell?.timeline.replay.pause();
    this.#table?.client.close();
    this.#table?.rules.end();
    document.title = "Rollbook";
  }

  view() {
    const table = this.#table;
    if (!this.#shell || !table || table.client.error) return doorwayView(table);
    const roll = takeLinkedRoll(this.seat.session);
    if (roll !== undefined) queueMicrotask(() => openCase(table, roll));
    return isCompact(table) ? compactView(table) : this.#shell.view();
  }
}

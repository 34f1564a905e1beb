/** Who is at the table. The GM invites, renews and revokes here. */
/** @import {LiveTable} from "../table/live-table.js" */
/** @import {Member} from "../table/types.js" */
import { commandButton } from "../forms/command.js";
import { seatsAt, sit } from "../lobby/seats.js";
import { sections } from "../pack-support/registry.js";
import { optionsView, rulesView } from "../pack-support/rules-panel.js";
import { choicesOf } from "../table/names.js";
import { h } from "../ui/dom.js";
import { confirmThen, openDialog } from "../ui/overlays.js";
import {
  badge,
  button,
  form,
  hint,
  input,
  labelled,
  panel,
  portrait,
  select,
  submitButton,
} from "../ui/widgets.js";
import { label, sideName } from "../ui/words.js";
import { appsView } from "./apps.js";
import { inviteAgain, isInvited, replaceOwnLink } from "./for-two.js";
import { openInvitations, openOwnLink, reachWarning } from "./invitation.js";

export class SeatsPage {
  #guest = { name: "", role: "player", side: "" };
  #inviting = false;

  /** @param {LiveTable} table */
  constructor(table) {
    this.table = table;
    if (table.state.for_two) this.#guest.role = "spectator";
  }

  /** @param {Member} member @param {boolean} keep its older tokens */
  #token(member, keep) {
    return this.table.client.post(`/members/${member.id}/token`, { keep });
  }

  async #invite() {
    const { name, role, side } = this.#guest;
    this.#inviting = true;
    const guest = { name: name.trim(), role, side: (role === "player" && side) || null };
    const invitation = await this.table.client
      .post("/members", guest)
      .finally(() => (this.#inviting = false));
    this.#guest.name = "";
    openInvitations(this.table, [invitation]);
  }

  /** @param {Member[]} members */
  #renew(members) {
    const whose =
      members.length === 1
        ? `${members[0].name}’s old link stops`
        : "Everyone else’s old links stop";
    confirmThen("Make fresh codes",
      `${whose} working at once, on every device. The game stays as it is.`,
      "Make the codes",
      async () => {
        const invitations = [];
        try {
          for (const member of members) invitations.push(await this.#token(member, false));
        } finally {
          // The old links of these seats are dead already, so their new ones must be shown.
          if (invitations.length > 0) openInvitations(this.table, invitations);
        }
      },
    );
  }

  /** @param {Member} member */
  #take(member) {
    const { session } = this.table.seat;
    const words = [
      `This tab will see only what ${member.name} sees, `,
      "so you can play from there without seeing anyone else’s secrets. ",
      "Their own link keeps working, and the table is told.",
    ];
    confirmThen(`Take ${member.name}’s seat`, words, "Take the seat", async () =>
      sit({ session, ...(await this.#token(member, true)) }),
    );
  }

  /** @param {Member} member */
  #revoke(member) {
    const { table } = this;
    openDialog(`Revoke ${member.name}’s seat`, (done) => [
      h("p", null,
        "Their links stop working, and the seat is closed for good. What they did stays in the log. ",
        "If a link was only lost or passed on, make a new code instead.",
      ),
      sections(table.scene, "member.leaving", member.id),
      h(".buttons.end", null,
        button("Cancel", done),
        button("New code instead", () => (done(), this.#renew([member]))),
        button("Revoke", () => (done(), table.client.delete(`/members/${member.id}`)), "primary"),
      ),
    ]);
  }

  /** @param {Member} member */
  #memberView(member) {
    const { table } = this;
    const { id, name, role, side } = member;
    const isFriend = !table.isGm && role === "player";
    return h("li.member", { key: id, "aria-label": name },
      portrait(id, name),
      h("div", null,
        h("b", null, name),
        " ",
        id === table.you.id && badge("You", "good"),
        isInvited(table, id) && badge("Invited", "warn"),
        h("small", null,
          label(role),
          table.hasSides && side && ` · side ${sideName(side)}`,
          sections(table.scene, "member", id),
        ),
      ),
      id === table.you.id && button("Show my link", () => openOwnLink(table), "small"),
      (table.keepsHouse || id === table.you.id) &&
        commandButton(table.scene, "RenameMember", "Rename", {
          fixed: { member: id },
          initial: { name },
          title: `Rename ${name}`,
          kind: "small",
        }),
      table.keepsHouse &&
        h(".buttons", null,
          id === table.you.id
            ? [
                button(
                  "Code for another device",
                  async () => openInvitations(table, [await this.#token(member, true)]),
                  "small",
                ),
                table.state.for_two && button("Replace my link…", () => replaceOwnLink(table), "small"),
              ]
            : [
                isFriend
                  ? button("New invitation…", () => inviteAgain(table, member), "small")
                  : button("New code", () => this.#renew([member]), "small"),
                role === "player" && [
                  table.isGm && button("Take this seat", () => this.#take(member), "small"),
                  table.hasSides &&
                    commandButton(table.scene, "AssignSide", "Side", {
                      fixed: { member: id },
                      initial: { side },
                      title: `${name}’s side`,
                      kind: "small",
                    }),
                ],
                !isFriend && button("Revoke", () => this.#revoke(member), "small quiet"),
              ],
        ),
    );
  }

  #inviteView() {
    const { table } = this;
    const guest = this.#guest;
    const sides = choicesOf(table.state, "side");
    return panel(table.isGm ? "Invite someone" : "Invite a spectator", null,
      form(".fields",
        () => this.#invite(),
        labelled("Name",
          input(guest.name, (text) => (guest.name = text), { required: true }),
        ),
        table.isGm && labelled("Role",
          select(
            ["player", "spectator", "gm"].map((role) => [role, label(role)]),
            guest.role,
            (role) => (guest.role = role),
          ),
          "narrow",
        ),
        sides.length > 0 &&
          guest.role === "player" &&
          labelled("Side",
            select([["", "None"], ...sides], guest.side, (side) => (guest.side = side)),
            "narrow",
          ),
        submitButton("Invite", { disabled: this.#inviting }),
      ),
      reachWarning(table),
    );
  }

  view() {
    const { table } = this;
    const members = Object.values(table.state.members).filter(({ active }) => active);
    const others = members.filter(({ id }) => id !== table.you.id);
    const held = seatsAt(table.seat.session).filter(({ member }) => member !== table.you.id);
    return [
      table.isGm && this.#inviteView(),
      panel("At the table",
        table.keepsHouse && [
          commandButton(table.scene, "RenameSession", "Rename the session", {
            initial: { name: table.client.session.name },
            title: "Rename the session",
            kind: "small",
          }),
          table.isGm && others.length > 0 && button("Fresh codes for next week", () => this.#renew(others), "small"),
        ],
        h("ul.members", null,
          members.map((member) => this.#memberView(member)),
        ),
        held.length > 0 &&
          h(".buttons", null,
            hint("This browser also holds:"),
            held.map((seat) => button(`${seat.name}’s seat`, () => sit(seat), "small")),
          ),
      ),
      table.keepsHouse && !table.isGm && this.#inviteView(),
      table.tokens.view(),
      appsView(table),
      rulesView(table),
      optionsView(table),
    ];
  }
}

/** The apps that act for members of the table. The GM adds and revokes them, and a member may shut one out. */
/** @import {Table} from "../table/table.js" */
/** @typedef {Table["state"]["apps"][string]} App */
import { nameOf } from "../table/names.js";
import { h } from "../ui/dom.js";
import { confirmThen, notify, openDialog } from "../ui/overlays.js";
import { Kept } from "../ui/storage.js";
import { button, checkbox, form, hint, input, labelled, panel, submitButton } from "../ui/widgets.js";

/** @type {Map<string, Kept<string[]>>} */
const told = new Map();

/** The ids of the apps that this member knows to be in their seat. @param {Table} table */
function known({ seat, you }) {
  const name = `apps.${seat.session}.${you.id}`;
  const kept = told.get(name) ?? new Kept("localStorage", name, /** @type {string[]} */ ([]));
  told.set(name, kept);
  return kept;
}

/** @param {Table} table @param {string} app */
function know(table, app) {
  known(table).set([...known(table).get(), app]);
}

/** @param {Table} table @returns {App[]} */
function appsAt({ state }) {
  return Object.values(state.apps);
}

/** @param {Table} table */
function seated({ state }) {
  return Object.values(state.members).filter(({ active }) => active);
}

/** @param {Table} table @param {App} app */
function shutOut(table, app) {
  confirmThen(`Shut “${app.name}” out`,
    "It can no longer see your secrets or act as you, and only you can let it in again. The table is told.",
    "Shut it out",
    async () => {
      await table.client.shutOut(app.id);
      notify(`“${app.name}” is shut out of your seat.`);
    },
  );
}

/** @param {Table} table @param {App} app */
function letIn(table, app) {
  confirmThen(`Let “${app.name}” in`,
    "Whoever holds its token can then see your secrets and act as you. The log marks each command that comes through it.",
    "Let it in",
    async () => {
      await table.client.letIn(app.id);
      know(table, app.id);
    },
  );
}

/** Each member is told once of each app in their seat. @param {Table} table */
export function appWarning(table) {
  const mine = appsAt(table).filter(({ members }) => members.includes(table.you.id));
  const noted = known(table).get();
  // One that has left the seat is news again if it comes back.
  const still = noted.filter((id) => mine.some((app) => app.id === id));
  if (table.online && still.length < noted.length) known(table).set(still);
  return mine
    .filter(({ id }) => !noted.includes(id))
    .map((app) =>
      h(".warning.mild", { key: `app ${app.id}` },
        h("p", null,
          h("b", null, `The app “${app.name}” can act for you. `),
          "It sees what you see, and the log marks each command that comes through it.",
        ),
        button("Shut it out…", () => shutOut(table, app), "small"),
        button("That is fine", () => know(table, app.id), "small"),
      ),
    );
}

/** @param {Table} table @param {string} name @param {string} token */
function showToken(table, name, token) {
  const settings = [
    ["Server", table.publicUrl ?? location.origin],
    ["Session", table.seat.session],
    ["Token", token],
  ];
  openDialog(`The token for “${name}”`, () => [
    h("dl.app-settings", null,
      settings.map(([what, value]) => [h("dt", null, what), h("dd", null, h("code", null, value))]),
    ),
    hint("Give these to the app. Whoever holds the token holds its seats. You are shown it only this once."),
  ]);
}

/** @param {Table} table */
function openNewApp(table) {
  const seats = seated(table).filter(({ id }) => table.isGm || id === table.you.id);
  const members = new Set(seats.flatMap(({ id, role }) => (role === "player" ? id : [])));
  let [name, adding] = ["", false];
  const add = async (/** @type {() => void} */ done) => {
    adding = true;
    const { app, token } = await table.client.addApp(name.trim(), [...members]).finally(() => (adding = false));
    know(table, app);
    done();
    showToken(table, name.trim(), token);
  };
  openDialog("Add an app", (done) =>
    form(".app-form", () => add(done),
      labelled("Name", input(name, (text) => (name = text), { required: true })),
      h("fieldset", null,
        h("legend", null, "It may see and act as"),
        seats.map(({ id, name: member }) =>
          checkbox(member, members.has(id), (on) => (on ? members.add(id) : members.delete(id))),
        ),
      ),
      table.isGm && hint("Each of them is told, and can shut it out. In a GM’s seat it has all of a GM’s powers."),
      h(".buttons.end", null, button("Cancel", done), submitButton("Add", { disabled: adding })),
    ),
  );
}

/** @param {Table} table @param {string} id */
function openSeats(table, id) {
  const { client } = table;
  openDialog(`The seats of “${table.state.apps[id].name}”`, () => {
    /** @type {App | undefined} */
    const app = table.state.apps[id];
    if (!app) return hint("This app has been revoked.");
    return seated(table).map(({ id: member, name }) =>
      app.shut_out.includes(member) && member !== table.you.id
        ? hint(`${name} has shut it out.`)
        : checkbox(name, app.members.includes(member), (on) =>
            on ? client.letIn(id, member) : client.shutOut(id, member),
          ),
    );
  });
}

/** @param {Table} table @param {App} app */
function appView(table, app) {
  const names = app.members.map((id) => nameOf(table.state, "member", id));
  const revoke = () =>
    confirmThen(`Revoke “${app.name}”`,
      "Its token stops working at once. What was done through it stays in the log.",
      "Revoke",
      () => table.client.revokeApp(app.id),
    );
  return h("li.member", { key: app.id, "aria-label": app.name },
    h("div", null,
      h("b", null, app.name),
      " ",
      h("small", null, names.length > 0 ? `Acts for ${names.join(", ")}` : "Only watches"),
    ),
    h(".buttons", null,
      table.isGm
        ? [button("Its seats", () => openSeats(table, app.id), "small"), button("Revoke", revoke, "small quiet")]
        : table.state.for_two
          ? table.keepsHouse && button("Revoke", revoke, "small quiet")
          : app.members.includes(table.you.id)
            ? button("Shut it out…", () => shutOut(table, app), "small")
            : button("Let it in…", () => letIn(table, app), "small"),
    ),
  );
}

/** @param {Table} table */
export function appsView(table) {
  const apps = appsAt(table);
  return (
    (table.keepsHouse || apps.length > 0) &&
    panel("Apps",
      table.keepsHouse && button("Add an app", () => openNewApp(table), "small"),
      apps.length > 0
        ? h("ul.members", null, apps.map((app) => appView(table, app)))
        : hint("An app, such as a chat bot, acts for several members with one token."),
    )
  );
}

/** The desk of the host, or of a GM with a key: their sessions, and the host's keys. */
/** @import {Key} from "./keys.js" */
/** @import {Listed} from "./session-tools.js" */
import { Host } from "/client/index.js";
import { h } from "../ui/dom.js";
import { explain } from "../ui/failures.js";
import { dropZone } from "../ui/files.js";
import { Remote } from "../ui/remote.js";
import {
  button,
  callout,
  folded,
  form,
  hint,
  input,
  labelled,
  panel,
  submitButton,
} from "../ui/widgets.js";
import { counted, wallTime } from "../ui/words.js";
import { backupsView } from "./backups.js";
import { KeysPanel } from "./keys.js";
import { RulesChoice } from "./pack-picker.js";
import { hostKey, sit } from "./seats.js";
import { openSessionTools, ownSeat } from "./session-tools.js";

/** @typedef {Awaited<ReturnType<Host["overview"]>>} Overview */

export class HostDesk {
  /** @type {Remote<Overview>} */
  #overview = new Remote();
  /** @type {Remote<Key[]>} */
  #keys = new Remote();
  /** @type {Remote<import("../forms/catalog.js").Pack[]>} */
  #packs = new Remote();
  /** @type {Remote<Awaited<ReturnType<Host["backups"]>>>} */
  #backups = new Remote();
  #rules = new RulesChoice();
  #tries = 0;
  #changed = () => void this.#tries++;
  #keysPanel = new KeysPanel(this.#changed);
  #typedKey = "";
  #name = "";
  #forTwo = { name: "", you: "", friend: "" };
  #doing = "";
  #failure = "";

  /** @param {string} doing @param {() => Promise<import("./seats.js").Seat>} found */
  async #enter(doing, found) {
    if (this.#doing) return;
    [this.#doing, this.#failure] = [doing, ""];
    await found().then(sit, (error) => (this.#failure = explain(error)));
    this.#doing = "";
  }

  /** @param {string | undefined} failure */
  #keyView(failure) {
    const use = () => {
      const typed = this.#typedKey.trim();
      hostKey.set(new URLSearchParams(typed.split("#")[1]).get("host") ?? typed);
      this.#tries++;
    };
    return panel("Are you the host?", null,
      hint(
        "Open the link that the server printed when it started, or paste it or the host key here. ",
        "A key that the host has given you goes here too.",
      ),
      form(".fields", use,
        labelled("Host key",
          input(this.#typedKey, (text) => (this.#typedKey = text), {
            type: "password",
            required: true,
          }),
        ),
        submitButton("Unlock"),
      ),
      failure && callout([failure, " ", button("Try again", () => this.#tries++, "link")], "bad"),
    );
  }

  /** @param {Host} host @param {Listed} listed @param {Key[] | undefined} keys only the host's */
  #sessionView(host, listed, keys) {
    const { session, name, created_at: created, seq, key_id: owner, for_two: forTwo } = listed;
    const gms = keys?.filter(({ role }) => role === "gm");
    return h("li.member", { key: session, "aria-label": name },
      h("div", null,
        h("b", null, name),
        h("small", null,
          `Begun ${wallTime(created)} · ${counted(seq, "line")}`,
          forTwo && " · for two",
          gms && owner && ` · ${gms.find(({ id }) => id === owner)?.name ?? "a revoked key"}`,
        ),
      ),
      h(".buttons", null,
        button(forTwo ? "Open your seat" : "Open as GM", () => this.#enter("Opening…", () => ownSeat(host, listed)), "small"),
        button("More…", () => openSessionTools(host, listed, gms ?? [], this.#changed), "small quiet"),
      ),
    );
  }

  /** @param {Host} host @param {Overview} overview @param {Key[] | undefined} keys */
  #sessionsView(host, { sessions, you, quota }, keys) {
    const isHost = you.role === "host";
    const listOf = (/** @type {Listed[]} */ some) =>
      h("ul.members", null, some.toReversed().map((listed) => this.#sessionView(host, listed, keys)));
    const archive = sessions.filter(({ archived }) => archived);
    return panel(isHost ? "Sessions on this server" : `${you.name}’s sessions`,
      button(isHost ? "Forget the host key" : "Forget this key", () => hostKey.set(""), "small quiet"),
      quota !== null && hint(`${sessions.length} of the ${quota} that your key may have, forks and archived ones included.`),
      listOf(sessions.filter(({ archived }) => !archived)),
      archive.length > 0 && folded(`Archive (${archive.length})`, listOf(archive)),
      dropZone("Import a session: drop a GM’s export here, or click to choose one", (file) =>
        this.#enter("Checking and importing…", () => host.import(file)),
      ),
    );
  }

  /** @param {Host} host */
  #forTwoView(host) {
    const asked = this.#forTwo;
    /** @param {string} words @param {keyof typeof asked} key @param {import("../ui/dom.js").Props} more */
    const field = (words, key, more) => labelled(words, input(asked[key], (text) => (asked[key] = text), more));
    const players = () => [asked.you, asked.friend].map((name) => ({ name: name.trim() }));
    return panel("Start a table for two", null,
      hint("A wargame between friends, with no GM. Either of you runs the table, and each sees only their own hand."),
      form(".fields",
        () => this.#enter("Laying the table…", () => host.createForTwo(asked.name.trim() || "Battle night", players())),
        field("Your name", "you", { required: true }),
        field("Your friend’s name", "friend", { required: true }),
        field("Call the table", "name", { placeholder: "Battle night" }),
        submitButton("Lay the table for two"),
      ),
    );
  }

  view() {
    const key = hostKey.get();
    if (!key) return this.#keyView(undefined);
    if (/[^ -~]/.test(key)) return this.#keyView("That is not this server’s host key.");
    const host = new Host({ url: location.origin, key });
    const { value: overview, error } = this.#overview.ask([key, this.#tries], () =>
      host.overview(),
    );
    const packs = this.#packs.ask(this.#tries, () => host.packs());
    const backups = this.#backups.ask([key, this.#tries], () => host.backups()).value;
    if (backups?.damage) return backupsView(backups);
    if (error || packs.error) return this.#keyView(error ?? packs.error);
    const keys =
      overview?.you.role === "host" ? this.#keys.ask([key, this.#tries], () => host.keys()).value : undefined;
    return (
      overview &&
      packs.value && [
        panel("Start a new session", null,
          form(".fields",
            () =>
              this.#enter("Laying the table…", () =>
                host.create(this.#name.trim() || "Game night", {}, this.#rules.ids),
              ),
            labelled("Name of the session",
              input(this.#name, (text) => (this.#name = text), { placeholder: "Game night" }),
            ),
            this.#rules.view(packs.value),
            submitButton("Start"),
          ),
        ),
        this.#forTwoView(host),
        this.#doing && callout(this.#doing, ""),
        this.#failure && callout(this.#failure, "bad"),
        this.#sessionsView(host, overview, keys),
        keys && this.#keysPanel.view(host, keys),
        backups && backupsView(backups),
      ]
    );
  }
}

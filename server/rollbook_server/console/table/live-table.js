/** Connects one seat to its session, and wires together the parts that make up a `Table`. */
/** @import {Catalog} from "../forms/catalog.js" */
/** @import {Seat} from "../lobby/seats.js" */
/** @import {Giving, Scene, Table} from "./table.js" */
/** @import {Json, Preview, State, Withdrawable} from "./types.js" */
import { Rollbook } from "/client/index.js";
import { fetchCatalog } from "../forms/catalog.js";
import { Story } from "../log/story.js";
import { News } from "../notices/news.js";
import { Rules } from "../pack-support/loader.js";
import { SecretsOffer } from "../proof/secrets.js";
import { Reports } from "../proof/witnesses.js";
import { Tokens } from "../seats/tokens.js";
import { Mistake } from "../ui/failures.js";
import { fileName, save } from "../ui/files.js";
import { Remote } from "../ui/remote.js";
import { redrawSoon } from "../ui/screen.js";
import { lastingMemory } from "../ui/storage.js";
import { Outgoing } from "./outgoing.js";
import { Questions } from "./questions.js";

const MOST_REMOTES = 400;

/** @implements {Table} */
export class LiveTable {
  /** @type {Map<string, Remote<any>>} */
  #remotes = new Map();
  connections = 0;

  /** @param {Seat} seat @param {Catalog} catalog @param {string | null} publicUrl */
  constructor(seat, catalog, publicUrl) {
    this.seat = seat;
    this.catalog = catalog;
    this.publicUrl = publicUrl;
    const { session, token } = seat;
    this.client = new Rollbook({
      url: location.origin,
      session,
      token,
      memory: lastingMemory(),
      witness: true,
      timing: { connect: Infinity, doubt: 2000, longestRetry: 3000 },
    });
    this.story = new Story(this.client);
    this.reports = new Reports(this.client);
    this.rules = new Rules(this);
    this.questions = new Questions(this);
    this.outgoing = new Outgoing(this);
    this.news = new News(this);
    this.tokens = new Tokens(this);
    this.secretsOffer = new SecretsOffer(this);
    this.client.on("status", () => {
      if (this.online && this.connections++ > 0) void this.#refreshCatalog();
    });
    this.client.on("state", () => this.rules.follow());
    for (const news of /** @type {const} */ (["state", "status", "stalled", "rewritten", "key_changed"]))
      this.client.on(news, redrawSoon);
  }

  /** A server that has been away may have come back with more packs. */
  async #refreshCatalog() {
    this.catalog = await fetchCatalog().catch(() => this.catalog);
    await this.rules.follow();
    redrawSoon();
  }

  get state() {
    return /** @type {State} */ (/** @type {unknown} */ (this.client.state));
  }

  /** @returns {Scene} */
  get scene() {
    return { table: this, state: this.state };
  }

  get you() {
    return this.client.you;
  }

  get seq() {
    return this.client.seq;
  }

  get isGm() {
    return this.you.role === "gm";
  }

  /** A GM does, and so does each player at a table for two. */
  get keepsHouse() {
    return this.isGm || (this.you.role === "player" && Boolean(this.state.for_two));
  }

  get online() {
    return this.client.status === "online";
  }

  /** Online, and not fallen silent. */
  get answering() {
    return this.online && !this.client.stalled;
  }

  /** Changes whenever an answer from the server may have gone stale. */
  get version() {
    return `${this.connections}:${this.seq}`;
  }

  /** @param {string | undefined} pack none stands for the kernel */
  plays(pack) {
    return pack === undefined || (this.state.packs.includes(pack) && !this.withdrawn("packs", pack));
  }

  /** Whether its game does without this. @param {Withdrawable} kind @param {string} name */
  withdrawn(kind, name) {
    return this.state.withdrawn?.[kind].includes(name) ?? false;
  }

  /**
   * The schema of a command's arguments, in its game.
   * @param {string} type
   * @param {Json} [given] those of a past command, which keeps what an earlier game allowed
   */
  argumentsOf(type, given = {}) {
    const { catalog, state } = this;
    const paths = [
      ...(state.withdrawn?.arguments[type] ?? []).map((path) => path.split(".")),
      ...(type === "SetOptions" ? (state.withdrawn?.options ?? []).map((key) => [key]) : []),
    ];
    const isPast = paths.some((path) => path.reduce((at, name) => at?.[name], given) != null);
    return catalog.without(catalog.command(type).args, isPast ? [] : paths);
  }

  get packs() {
    return this.catalog.packs.filter(({ id }) => this.plays(id));
  }

  /** Whether any of its rules put players on sides. */
  get hasSides() {
    return this.catalog.sided.some((pack) => this.plays(pack));
  }

  /** The commands that have a use under its rules. */
  get commands() {
    return [...this.catalog.commands.values()].filter(
      ({ type, pack }) =>
        this.plays(pack) && !this.withdrawn("commands", type) && (type !== "AssignSide" || this.hasSides),
    );
  }

  get mayEnterDice() {
    const who = this.state.options.entered_dice;
    return who === "anyone" || (who === "gm" && this.isGm);
  }

  /**
   * Gives a command. If it answers a question that is on show, it names that question.
   * @param {string} type
   * @param {Json} [args]
   * @param {Giving} [giving]
   */
  give(type, args = {}, giving = {}) {
    return this.outgoing.give(type, args, giving);
  }

  /** @param {string} name @returns {Remote<any>} the same one each time */
  remote(name) {
    const remote = this.#remotes.get(name) ?? new Remote();
    this.#remotes.delete(name);
    this.#remotes.set(name, remote);
    if (this.#remotes.size > MOST_REMOTES) this.#remotes.delete([...this.#remotes.keys()][0]);
    return remote;
  }

  /**
   * A route's answer, kept up to date.
   * @param {string} path
   * @param {Json} [params]
   * @returns {Remote<Json>}
   */
  read(path, params = {}) {
    // An old answer stays on show until the new one comes, so other eyes get a place of their own.
    const name = `${path} ${params.as ?? ""} ${params.at ?? ""}`;
    return this.remote(name).ask([params, this.version], () => this.client.get(path, params));
  }

  /**
   * @param {string} name what it is for
   * @param {string} type
   * @param {Json} args
   * @returns {Remote<Preview>}
   */
  preview(name, type, args) {
    return this.remote(name).ask([type, args, this.version], () => this.client.preview(type, args));
  }

  /** @param {string} path */
  async file(path) {
    const response = await this.client.fetch(path);
    if (response.ok) return response.blob();
    const problem = await response.json().catch(() => null);
    throw new Mistake(problem?.message ?? `The server answered ${response.status}. Try again.`);
  }

  /** @param {string} path @param {string} ending of the file's name */
  async download(path, ending) {
    save(fileName(this.client.session?.name ?? "", this.seat.session, ending), await this.file(path));
  }
}

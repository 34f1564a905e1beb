/** @import * as types from "./types.js" */
/** @import { Name, Taken } from "./commands.js" */
/** @import { Params } from "./http.js" */
import { firstBroken } from "./chain.js";
import { RollbookError } from "./errors.js";
import { eventsAfter, until } from "./events.js";
import { Routes, serverAddress } from "./http.js";
import { Link } from "./link.js";
import { Outbox } from "./outbox.js";
import { applyPatch } from "./patch.js";
import { answers } from "./questions.js";
import { Remembered } from "./remembered.js";
import { Seat, pathAs } from "./seat.js";
import { hex } from "./verify/crypto.js";
import { DiceWitness } from "./witnessing/witness.js";

const TIMING = { connect: 15_000, ping: 10_000, doubt: Infinity, firstRetry: 250, longestRetry: 10_000 };
const BAD_TOKEN = 4401;
/** Only the host can mend these, so dialling again would just hide them. */
const FINAL = ["missing_pack", "session_gone"];
/** What the welcome brings is there once `connect` has returned. @type {any} */
const NOT_YET = null;
/** @type {any} */
const NO_ARGS = Object.freeze({});

/** One member's seat at a session: live state, and commands that land once and in order. */
export class Rollbook {
  /** A new object at each change, sharing the parts that stayed. @type {types.State} */
  state = NOT_YET;
  /** @type {types.Member} */
  you = NOT_YET;
  /** @type {types.Session} */
  session = NOT_YET;
  /** @type {types.Rewinds} */
  rewinds = { undo: false, redo: false };
  seq = 0;
  hash = "";
  key = "";
  /** @type {types.Status} */
  status = "connecting";
  /** Whether it is online, but a ping has gone unanswered for `timing.doubt`. */
  stalled = false;
  /** The latest sign that history was rewritten. @type {types.Rewrite | null} */
  rewritten = null;
  /** Why the status is "closed". @type {RollbookError | null} */
  error = null;
  /** With the option `witness`. @type {DiceWitness | null} */
  witness = null;

  /** @type {Map<string, Set<(value: any) => void>>} */
  #listeners = new Map();
  /** @type {Promise<this> | undefined} */
  #connected;
  /** @type {(error?: RollbookError) => void} */
  #settleConnect = () => {};
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #deadline;
  #server;
  #timing;
  #proofs;
  #routes;
  #remembered;
  #link;
  #outbox;

  /** @param {types.Options} options */
  constructor({ url, session, token, memory, key, proofs = true, timing, witness, ...rest }) {
    const Socket = rest.WebSocket ?? globalThis.WebSocket;
    if (!session || !token) throw new RollbookError("bad_token", "Give a `session` and a `token`.");
    this.#server = serverAddress(url);
    const base = `${this.#server}/v1/sessions/${encodeURIComponent(session)}`;
    const open = () => {
      if (Socket) return new Socket(`${base.replace(/^http/, "ws")}/ws`);
      throw new RollbookError("no_websocket", "Pass `WebSocket`, such as that of the package ws.");
    };
    this.#timing = { ...TIMING, ...timing };
    proofs ||= Boolean(witness);
    this.#proofs = proofs;
    this.#routes = new Routes(base, token);
    this.#remembered = new Remembered(this.#server, session, memory, key);
    this.#link = new Link(open, this.#timing, {
      opened: () => this.#link.send({ op: "hello", token, after: this.#remembered.head, proofs }),
      received: (frame) => this.#receive(frame),
      lost: (code) => this.#lose(code),
      stalled: () => this.#stall(this.status === "online"),
    });
    this.#outbox = new Outbox(
      (command, member) => this.#link.send({ op: "command", as: member, command }),
      (command, member) => this.post(pathAs("/commands", member), command),
    );
    if (!witness) return;
    this.witness = new DiceWitness({
      seat: this,
      remembered: this.#remembered,
      timing: this.#timing,
      send: (frame) => this.#link.send(frame),
      emit: (name, value) => this.#emit(name, value),
    });
  }

  /** While this is set, nothing that could change the session is sent. */
  get keyChange() {
    return this.#remembered.keyChange;
  }

  /**
   * Resolves once `state` is the present one. From then on it reconnects by itself.
   * @returns {Promise<this>}
   */
  connect() {
    if (this.error) return Promise.reject(this.error);
    this.#connected ??= new Promise((resolve, reject) => {
      this.#settleConnect = (error) => (error ? reject(error) : resolve(this));
      this.#link.dial();
      if (this.#timing.connect === Infinity) return;
      const message = `No welcome from ${this.#server}. Is it running, and this origin allowed?`;
      const giveUp = () => this.#end(new RollbookError("unreachable", message));
      this.#deadline = setTimeout(giveUp, this.#timing.connect);
    });
    return this.#connected;
  }

  /** Stops for good. Every unanswered `send` fails with the code "closed". */
  close() {
    this.#end(new RollbookError("closed", "This client has been closed."));
  }

  /** Pins the key that the server now presents, and lets commands through again. */
  acceptKey() {
    if (!this.keyChange) return;
    this.#remembered.pin(this.key);
    this.#remembered.reach({ seq: this.seq, hash: this.hash });
    if (this.status !== "online") return;
    this.witness?.caughtUp();
    this.#outbox.open();
  }

  /**
   * @template {keyof types.Notices} Name
   * @param {Name} name
   * @param {(value: types.Notices[Name]) => void} listener
   * @returns {() => void} Stops listening.
   */
  on(name, listener) {
    const listeners = this.#listeners.get(name) ?? new Set();
    this.#listeners.set(name, listeners.add(listener));
    return () => void listeners.delete(listener);
  }

  /**
   * Every event in order, from `after` a position, or else from the start of the loop.
   *
   * With a `memory` and no `after`, it starts after the last event that was handled, which is when
   * the loop asks for the next. So one that a crash cut short comes again.
   * @param {{after?: number}} [options]
   * @returns {AsyncGenerator<types.LogEvent>}
   */
  async *events({ after } = {}) {
    if (after !== undefined && !(Number.isSafeInteger(after) && after >= 0)) {
      throw new RollbookError("bad_parameter", `\`after\` is a position, not ${after}.`);
    }
    const resumes = after === undefined && this.#remembered.lasts;
    if (resumes || after !== undefined) await until(this, () => this.status === "online");
    const start = resumes ? this.#remembered.handled : after;
    for await (const event of eventsAfter(this, start, this.#proofs, this.#timing)) {
      yield event;
      if (resumes) this.#remembered.handle(event.seq);
    }
    if (this.error && this.error.code !== "closed") throw this.error;
  }

  /**
   * Gives a command, waiting out any outage. When it resolves, `state` holds its effect.
   * It names the open question that it answers, unless it is given `expect`, which is stricter, or a
   * `question` that is another id or false.
   *
   * @template {string} Type
   * @template {object} [Shape=object]
   * @param {Name<Type>} type
   * @param {Taken<Type, Shape>} [args]
   * @param {{dice?: (number | string)[], expect?: number, id?: string, question?: string | false}} [extras]
   * @returns {Promise<types.Accepted>}
   */
  async send(type, args = NO_ARGS, { dice, expect, question, id } = {}) {
    if (expect == null) question ??= this.questionFor(type, args)?.id;
    return this.#give({ id, type, args, dice, expect, question: question === false ? undefined : question });
  }

  /**
   * For an app's token: the seat of a member whom it acts for.
   * @param {string} member
   */
  seat(member) {
    return new Seat(member, this, async (command) => this.#give(command, member));
  }

  /** @type {(command: {id?: string, [field: string]: unknown}, member?: string) => Promise<types.Accepted>} */
  #give({ id = randomId(), ...command }, member) {
    if (this.error) throw this.error;
    if (!this.#connected) throw new RollbookError("not_connected", "Call `connect` first.");
    this.#guard("POST");
    return this.#outbox.add({ id, ...command }, member);
  }

  /**
   * Takes back a command that has not left this device. Its `send` fails with "withdrawn".
   * @param {string} id
   * @returns {boolean} False if it is too late.
   */
  withdraw(id) {
    return this.#outbox.withdraw(id);
  }

  /** @param {string} id */
  mayWithdraw(id) {
    return this.#outbox.mayWithdraw(id);
  }

  /**
   * The open question that this command would answer. If time passes between showing a choice and
   * sending it, ask when it is shown: another may take its place meanwhile.
   * @param {string} type
   * @param {object} [args]
   */
  questionFor(type, args = {}) {
    return this.state?.actions.questions?.find((each) => answers(each, type, args ?? {}));
  }

  /**
   * What a command would do, with nothing stored or rolled.
   * @template {string} Type
   * @template {object} [Shape=object]
   * @param {Name<Type>} type
   * @param {Taken<Type, Shape>} [args]
   * @param {{dice?: (number | string)[]}} [options] With `dice`, it also names the rolls that take them.
   */
  preview(type, args = NO_ARGS, { dice } = {}) {
    return this.post("/preview", { id: "preview", type, args, dice });
  }

  /**
   * The command that a typed line means. A doubtful line is refused, with `candidates`.
   * @param {string} text
   * @returns {Promise<import("./types.js").ParsedLine>}
   */
  parse(text) {
    return this.post("/parse", { text });
  }

  /**
   * Whole lines that half a line could become.
   * @param {string} text
   * @returns {Promise<import("./types.js").Candidate[]>}
   */
  async complete(text) {
    return (await this.post("/parse", { text, complete: true })).completions;
  }

  /**
   * @param {string} path Under the session's address, such as "/events".
   * @param {Params} [params]
   */
  get(path, params) {
    return this.#routes.json("GET", path, { params });
  }

  /**
   * @param {string} path
   * @param {unknown} [body] Text, a Blob or bytes go as they are, and anything else as JSON.
   */
  async post(path, body) {
    this.#guard("POST");
    return this.#routes.json("POST", path, { body });
  }

  /** @param {string} path */
  async delete(path) {
    this.#guard("DELETE");
    return this.#routes.json("DELETE", path);
  }

  /**
   * The tokens that work for this seat, oldest first. This client's own is the `current` one.
   * @returns {Promise<import("./types.js").SeatToken[]>}
   */
  async tokens() {
    return (await this.get("/tokens")).tokens;
  }

  /** Shuts out whoever holds another token for this seat. */
  async endOtherTokens() {
    await this.delete("/tokens/others");
  }

  /**
   * For the GM. The token is shown this once.
   * @param {string} name
   * @param {string[]} members
   * @returns {Promise<{app: string, token: string}>}
   */
  addApp(name, members) {
    return this.post("/apps", { name, members });
  }

  /** @param {string} app */
  async revokeApp(app) {
    await this.delete(`/apps/${encodeURIComponent(app)}`);
  }

  /** Lets an app act in this seat, or for the GM in another. @param {string} app */
  async letIn(app, member = this.you.id) {
    await this.post(`/apps/${encodeURIComponent(app)}/members`, { member });
  }

  /** Shuts an app out of this seat, or for the GM out of another. @param {string} app */
  async shutOut(app, member = this.you.id) {
    await this.delete(`/apps/${encodeURIComponent(app)}/members/${encodeURIComponent(member)}`);
  }

  /**
   * The response as it came, whatever its status: for files.
   * @param {string} path
   * @param {RequestInit} [init]
   */
  async fetch(path, init) {
    this.#guard(init?.method ?? "GET");
    return this.#routes.fetch(path, init);
  }

  /** @param {string} method */
  #guard(method) {
    if (this.keyChange && method.toUpperCase() !== "GET") {
      const message = "The server's key has changed. Ask its host why, and then accept the key.";
      throw new RollbookError("key_changed", message);
    }
  }

  /** @param {any} frame */
  #receive(frame) {
    this.#stall(false);
    if (frame.op === "welcome") this.#welcome(frame);
    else if (frame.op === "update") this.#update(frame);
    else if (frame.op === "ack") this.#outbox.acknowledged(frame);
    else if (frame.op === "reject") this.#refused(frame);
    else if (frame.op === "ask") this.witness?.asked(frame.head);
    else if (frame.op === "declined") this.witness?.declined(frame);
    else if (frame.op === "pong" && this.status !== "online") this.#caughtUp();
  }

  /** @param {{code: string, message: string}} reject */
  #refused(reject) {
    if (FINAL.includes(reject.code)) this.#end(new RollbookError(reject.code, reject.message));
    else this.#outbox.refused(reject);
  }

  /** @param {types.Welcome} welcome */
  #welcome(welcome) {
    clearTimeout(this.#deadline);
    const { state, you, session, rewinds, seq, hash, key } = welcome;
    const isNewKey = key !== this.key;
    Object.assign(this, { state, you, session, rewinds, seq, hash, key });
    const rewrite = this.#remembered.greet(welcome);
    this.witness?.welcomed(welcome, !rewrite);
    // The server answers this only when it has sent every update that was missed.
    this.#link.send({ op: "ping" });
    if (isNewKey && this.keyChange) this.#emit("key_changed", this.keyChange);
    if (rewrite) this.#report(rewrite);
    this.#emit("welcome", welcome);
  }

  /** @param {types.Update} update */
  #update(update) {
    const { events, patch, seq, rewinds } = update;
    const remembered = { seq: this.seq, hash: this.hash };
    try {
      if (events[0].seq !== this.seq + 1) throw new RangeError("An update is missing.");
      this.state = applyPatch(this.state, patch);
    } catch {
      // Resuming brings a fresh state, and whatever was missed.
      return this.#link.drop();
    }
    Object.assign(this, { seq, rewinds, hash: events[events.length - 1].hash });
    if (this.#proofs) void this.#checkChain(remembered, events);
    this.#remembered.reach({ seq, hash: this.hash });
    this.witness?.updated(events);
    this.#outbox.saw(update, this.you.id);
    this.you = this.state.members[this.you.id] ?? this.you;
    for (const event of events) {
      if (event.type === "SessionRenamed") this.session = { ...this.session, name: event.data.name };
    }
    this.#emit("update", update);
    if (this.status === "online") this.#emit("state", this.state);
  }

  /** @type {(remembered: types.Head, events: types.LogEvent[]) => Promise<void>} */
  async #checkChain(remembered, events) {
    const broken = await firstBroken(this.session.log, remembered.hash, events);
    if (!broken) return;
    const presented = { seq: broken.seq, hash: broken.hash };
    this.#report({ reason: "broken_chain", remembered, presented });
  }

  /** @param {types.Rewrite} rewrite */
  #report(rewrite) {
    this.rewritten = rewrite;
    this.#emit("rewritten", rewrite);
  }

  #caughtUp() {
    this.#link.works();
    this.witness?.caughtUp();
    if (!this.keyChange) this.#outbox.open();
    if (this.witness) void this.witness.tried.then(() => this.#settleConnect());
    else this.#settleConnect();
    this.#become("online");
    this.#emit("state", this.state);
  }

  /** @param {number} [code] */
  #lose(code) {
    if (code === BAD_TOKEN) {
      const message = "That token is not valid for this session. Ask the GM for a new one.";
      return this.#end(new RollbookError("bad_token", message));
    }
    this.#outbox.shut();
    this.#become("offline");
  }

  /** @param {RollbookError} why */
  #end(why) {
    if (this.error) return;
    this.error = why;
    clearTimeout(this.#deadline);
    this.witness?.stop();
    this.#link.stop();
    this.#outbox.abandon(why);
    this.#settleConnect(why);
    this.#become("closed");
  }

  /** @param {boolean} stalled */
  #stall(stalled) {
    if (stalled !== this.stalled) this.#emit("stalled", (this.stalled = stalled));
  }

  /** @param {types.Status} status */
  #become(status) {
    if (status === this.status) return;
    this.#stall(false);
    this.status = status;
    this.#emit("status", status);
  }

  /** @type {<Name extends keyof types.Notices>(name: Name, value: types.Notices[Name]) => void} */
  #emit(name, value) {
    for (const listener of [...(this.#listeners.get(name) ?? [])]) {
      try {
        listener(value);
      } catch (error) {
        // One listener's fault must not cost the client a frame.
        (globalThis.reportError ?? console.error)(error);
      }
    }
  }
}

/** The id goes into the command's dice, so nobody else may be able to guess it. */
function randomId() {
  return hex(crypto.getRandomValues(new Uint8Array(16)));
}

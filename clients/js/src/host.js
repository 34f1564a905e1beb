/** @import { Founded, Pack } from "./types.js" */
import { Routes, serverAddress } from "./http.js";

/**
 * @typedef {{session: string, name: string, created_at: string, seq: number, archived: boolean,
 *   key_id: string | null, for_two?: boolean}} Listed
 */

/** What the holder of the host key can do, and with a GM's key to its own sessions. */
export class Host {
  #routes;
  #packs;
  #keys;
  #backups;

  /** @param {{url: string, key: string}} options */
  constructor({ url, key }) {
    this.#routes = new Routes(`${serverAddress(url)}/v1/sessions`, key);
    this.#packs = new Routes(`${serverAddress(url)}/v1/packs`, key);
    this.#keys = new Routes(`${serverAddress(url)}/v1/keys`, key);
    this.#backups = new Routes(`${serverAddress(url)}/v1/backups`, key);
  }

  /**
   * @returns {Promise<{automatic: boolean, latest_at: string | null, latest_file: string | null,
   *   failure: string | null, damage: string | null}>} When the server last backed itself up.
   */
  backups() {
    return this.#backups.json("GET", "");
  }

  /** @returns {Promise<Pack[]>} Those that are installed, each after those that it requires. */
  async packs() {
    return (await this.#packs.json("GET", "")).packs;
  }

  /**
   * The sessions, with whose key this is and how many it may have.
   * @returns {Promise<{sessions: Listed[], quota: number | null,
   *   you: {id: string | null, name: string, role: "host" | "gm"}}>}
   */
  overview() {
    return this.#routes.json("GET", "");
  }

  async sessions() {
    return (await this.overview()).sessions;
  }

  /**
   * @param {string} name
   * @param {Record<string, unknown>} [options]
   * @param {string[]} [packs] The rules that it plays: the built-in ones, by default.
   * @returns {Promise<Founded>} The GM's seat.
   */
  create(name, options, packs = undefined) {
    return this.#routes.json("POST", "", { body: { name, options, packs } });
  }

  /**
   * A table with no GM. Its second player takes their seat by issuing it a new token.
   * @param {string} name
   * @param {{name: string, side?: string}[]} players
   * @returns {Promise<Founded & {friend: {member: string, token: string}}>} The first one's seat.
   */
  createForTwo(name, players) {
    return this.#routes.json("POST", "", { body: { name, players } });
  }

  /**
   * @param {Blob | ArrayBuffer | ArrayBufferView | string} file A GM's export.
   * @returns {Promise<Founded>}
   */
  import(file) {
    return this.#routes.json("POST", "/import", { body: file });
  }

  /**
   * @param {string} session
   * @param {{keep?: boolean}} [options] With `keep: false`, the seat's older tokens die.
   * @returns {Promise<Founded>} One more token for the GM's seat.
   */
  reopen(session, { keep } = {}) {
    return this.#routes.json("POST", `${pathOf(session)}/reopen`, { body: { keep } });
  }

  /** @param {string} session @param {boolean} [archived] False brings it back. */
  async archive(session, archived = true) {
    await this.#routes.json("PATCH", pathOf(session), { body: { archived } });
  }

  /** @param {string} session @param {string | null} id That of a GM's key, or null for the host. */
  async handOver(session, id) {
    await this.#routes.json("PATCH", pathOf(session), { body: { key_id: id } });
  }

  /** Erases it for good. @param {string} session */
  async delete(session) {
    await this.#routes.json("DELETE", pathOf(session));
  }

  /**
   * @returns {Promise<{id: string, name: string, role: "gm" | "reader", created_at: string,
   *   sessions: number}[]>}
   */
  async keys() {
    return (await this.#keys.json("GET", "")).keys;
  }

  /**
   * @param {string} name
   * @param {"gm" | "reader"} role
   * @returns {Promise<{id: string, key: string}>} The key is shown this once.
   */
  createKey(name, role) {
    return this.#keys.json("POST", "", { body: { name, role } });
  }

  /** @param {string} id */
  async revokeKey(id) {
    await this.#keys.json("DELETE", pathOf(id));
  }
}

/** @param {string} id */
function pathOf(id) {
  return `/${encodeURIComponent(id)}`;
}

/** @import { Accepted, State } from "./types.js" */
/** @import { Name, Taken } from "./commands.js" */
/** @import { Params } from "./http.js" */

/**
 * @typedef {object} Routes
 * @property {(path: string, params?: Params) => Promise<any>} get
 * @property {(path: string, body?: unknown) => Promise<any>} post
 * @property {(path: string) => Promise<any>} delete
 * @property {(path: string, init?: RequestInit) => Promise<Response>} fetch
 */
/** @typedef {{dice?: (number | string)[], expect?: number, id?: string, question?: string}} Extras */

/** @param {string} path @param {string} [member] */
export function pathAs(path, member) {
  if (member === undefined) return path;
  return `${path}${path.includes("?") ? "&" : "?"}as=${encodeURIComponent(member)}`;
}

/** One member's seat, for an app. It has their rights and sight, and shares the app's one socket. */
export class Seat {
  #routes;
  #give;

  /**
   * @param {string} member
   * @param {Routes} routes
   * @param {(command: {type: string, args: unknown} & Extras) => Promise<Accepted>} give
   */
  constructor(member, routes, give) {
    this.member = member;
    this.#routes = routes;
    this.#give = give;
  }

  /**
   * Gives a command as this member. It names no open question unless it is given one.
   * @template {string} Type
   * @template {object} [Shape=object]
   * @param {Name<Type>} type
   * @param {Taken<Type, Shape>} [args]
   * @param {Extras} [extras]
   */
  send(type, args, { dice, expect, id, question } = {}) {
    return this.#give({ id, type, args: args ?? {}, dice, expect, question });
  }

  /** This member's view, as it is now. @returns {Promise<State>} */
  async state() {
    return (await this.get("/state")).state;
  }

  /**
   * @template {string} Type
   * @template {object} [Shape=object]
   * @param {Name<Type>} type
   * @param {Taken<Type, Shape>} [args]
   * @param {{dice?: (number | string)[]}} [options]
   */
  preview(type, args, { dice } = {}) {
    return this.post("/preview", { id: "preview", type, args: args ?? {}, dice });
  }

  /** The command that a typed line stands for, among what this member may see. @param {string} text */
  parse(text) {
    return this.post("/parse", { text });
  }

  /** @param {string} text @returns {Promise<{text: string, label: string}[]>} */
  async complete(text) {
    return (await this.post("/parse", { text, complete: true })).completions;
  }

  /** @param {string} path @param {Params} [params] */
  get(path, params) {
    return this.#routes.get(pathAs(path, this.member), params);
  }

  /** @param {string} path @param {unknown} [body] */
  post(path, body) {
    return this.#routes.post(pathAs(path, this.member), body);
  }

  /** @param {string} path */
  delete(path) {
    return this.#routes.delete(pathAs(path, this.member));
  }

  /** @param {string} path @param {RequestInit} [init] */
  fetch(path, init) {
    return this.#routes.fetch(pathAs(path, this.member), init);
  }
}

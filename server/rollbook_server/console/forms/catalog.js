/** The server's packs, and their commands as its OpenAPI document describes them. */
/** @import {Json} from "../table/types.js" */
/** @typedef {import("/client/index.js").Pack} Pack */
/**
 * @typedef {object} CommandKind
 * @property {string} type
 * @property {string} description
 * @property {string | undefined} pack none for the kernel's own
 * @property {string} area
 * @property {boolean} gmOnly
 * @property {boolean} game
 * @property {boolean} agreed whether a player may propose it
 * @property {Json} args
 */
import { RollbookError } from "/client/index.js";
import { COMMANDS } from "../ui/failures.js";

/** What the server tells anyone, with no token. @param {string} path @returns {Promise<Json>} */
export async function published(path) {
  const response = await fetch(path).catch(() => null);
  if (!response?.ok) throw new RollbookError("unreachable", "The server did not answer.");
  return response.json();
}

export async function fetchCatalog() {
  const [document, { packs }] = await Promise.all(["/openapi.json", "/v1/packs"].map(published));
  return new Catalog(document, packs);
}

export class Catalog {
  /** @type {Map<string, CommandKind>} */
  commands = new Map();

  /** @param {Json} document @param {Pack[]} packs */
  constructor(document, packs) {
    this.packs = packs;
    /** @type {Json} */
    this.schemas = document.components.schemas;
    const any = this.schemas.AnyCommand;
    for (const listed of any.oneOf ?? any.anyOf) {
      const command = this.resolve(listed);
      const { type: named, args: reference } = command.properties;
      const type = named.const ?? named.enum[0];
      const args = this.resolve(reference);
      const about = { ...args, ...command };
      const { description = "", "x-area": area, "x-gm-only": gmOnly, "x-scope": scope } = about;
      const [pack, game] = [command["x-pack"], scope === "game"];
      const agreed = about["x-housekeeping"] === "agreed";
      COMMANDS.add(type);
      this.commands.set(type, { type, description, pack, area, gmOnly, game, agreed, args });
    }
    /** The packs that have a command which names a side. */
    this.sided = [...this.commands.values()]
      .filter(({ args }) => this.argumentOf(args, "side"))
      .flatMap(({ pack }) => pack ?? []);
  }

  /** The first argument that is the id of such a thing. @param {Json} args @param {string} kind */
  argumentOf({ properties = {} }, kind) {
    return Object.keys(properties).find(
      (name) => this.resolve(properties[name])["x-kind"] === kind,
    );
  }

  /** @param {string} type */
  command(type) {
    const kind = this.commands.get(type);
    if (!kind) throw new RollbookError("no_such_command", `This server has no command ${type}.`);
    return kind;
  }

  /**
   * A schema without the properties at these paths.
   * @param {Json} schema
   * @param {string[][]} paths
   * @returns {Json}
   */
  without(schema, paths) {
    if (paths.length === 0) return schema;
    const { properties, ...rest } = this.resolve(schema);
    const kept = Object.entries(properties).flatMap(([name, each]) => {
      const inside = paths.filter(([first]) => first === name).map((path) => path.slice(1));
      return inside.some((path) => path.length === 0) ? [] : [[name, this.without(each, inside)]];
    });
    return { ...rest, properties: Object.fromEntries(kept) };
  }

  /**
   * Follows a reference, and turns "this or null" into this, marked `nullable`.
   * @param {Json} schema
   * @returns {Json}
   */
  resolve({ $ref, anyOf, ...rest }) {
    if ($ref) return { ...this.resolve(this.schemas[$ref.split("/").pop()]), ...rest };
    if (!anyOf) return rest;
    /** @type {Json[]} */
    const all = anyOf.map((/** @type {Json} */ each) => this.resolve(each));
    const kinds = all.filter((each) => each.type !== "null");
    const nullable = kinds.length < all.length;
    return kinds.length === 1
      ? { ...kinds[0], ...rest, nullable }
      : { ...rest, either: kinds, nullable };
  }
}

/** These, and all that they require. @param {Pack[]} packs @param {string[]} ids */
export function withRequired(packs, ids) {
  const wanted = new Set(ids);
  for (const { id, requires } of packs.toReversed())
    if (wanted.has(id)) requires.forEach((each) => wanted.add(each));
  return packs.filter(({ id }) => wanted.has(id));
}

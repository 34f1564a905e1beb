// The events that a verifier reads. Any other type is accepted with its data unread.
import { parseJson } from "./json.js";
import {
  anything,
  between,
  flag,
  hexOf,
  integer,
  listOf,
  matching,
  oneOf,
  orNull,
  record,
  text,
  within,
} from "./shapes.js";
import { Malformed } from "./unsound.js";

const integers = listOf(integer);
const texts = listOf(text);
const hash = hexOf(64);
const source = oneOf("server", "entered");
const verdict = oneOf("success", "failure", "critical_success", "critical_failure");
const named = matching("named", /./s);
const modifiers = listOf(record({ source: named, value: between(-1e9, 1e9) }));
const opened = listOf(record({ seq: integer, salt: hexOf(32), body: text }));
const pledge = record({ number: integer, sha256: hash });
const use = { number: integer, committed_at: integer, next: hash };
const operator = oneOf("+", "-", "*", "/");
const pool = record(
  { use: integers },
  { highest: integer, lowest: integer, at_least: integer, at_most: integer, fate: oneOf(true) },
);
const target = record({
  comparison: oneOf("under", "at_most", "at_least", "over"),
  base: integer,
  modifiers,
  against: orNull(text),
});
const notice = record({
  roll: between(1),
  seq: integer,
  source,
  secret: flag,
  seeded: flag,
  replaces: orNull(integer),
});
const role = oneOf("gm", "player", "spectator");
const witness = record({ arrival: integer, member: text, name: text, role, key: hash, pledge: hash });
const rewind = { to: integer, out: listOf(range), back: listOf(range), by: text };

/** @param {unknown} value */
function range(value) {
  const bounds = integers(value);
  if (bounds.length !== 2) throw new Malformed("is not a first and a last position");
  return bounds;
}

/** @param {unknown} value */
function term(value) {
  if (typeof value === "number") return integer(value);
  return typeof value === "string" ? operator(value) : pool(value);
}

const EVENTS = {
  CommandGiven: record({ by: text, type: text, sent: text, game: flag }, { app: text, app_name: text }),
  AppAdded: record({ app: text, name: text, members: listOf(text), member_names: listOf(text) }),
  MemberJoined: record({
    member: text,
    name: text,
    role,
    side: orNull(text),
  }),
  MemberRenamed: record({ member: text, name: text, was: text }),
  SessionForked: record({
    name: text,
    origin: record({ session: text, name: text, log: text, seq: integer, hash: text }),
  }),
  Undone: record(rewind),
  Redone: record(rewind),
  Corrected: record({ ...rewind, at: integer, how: text }),
  CommandsKept: record({ spans: listOf(range) }),
  SeedsCommitted: record({
    reason: oneOf("start", "import", "fork", "reseed"),
    open: pledge,
    secret: pledge,
    key: hash,
  }),
  DiceUsed: record({
    rolls: listOf(notice),
    deals: listOf(record({ seq: integer, source })),
    open: orNull(record({ ...use, seed: hash, binding: oneOf("command", "id") })),
    secret: orNull(record(use)),
    witnesses: texts,
  }),
  SeedKept: record({ number: integer, seed: hash }, { binding: oneOf("id") }),
  DiceRolled: record({
    roll: integer,
    member: text,
    character: orNull(text),
    kind: text,
    who: text,
    purpose: text,
    source,
    secret: flag,
    expression: text,
    sides: integers,
    faces: integers,
    working: listOf(term),
    modifiers,
    total: integer,
    naturals: listOf(record({ low: integer, high: integer, verdict })),
    checks: listOf(record({ target, verdict, ruled: orNull(verdict) })),
    reused: listOf(record({ face: integer, roll: integer, was: integer })),
    replaces: orNull(integer),
  }, { natural: integer, sorted_as: named }),
  CardsDrawn: record({ deck: texts, cards: texts, to: texts, source, reused: orNull(integer) }),
  HandDealt: record({ side: text, cards: texts }),
  RollsRevealed: record({ rolls: integers, opened, told: texts }),
  SecretsOpened: record({
    after: integer,
    before: integer,
    character: orNull(text),
    rolls: integer,
    lines: integer,
    withheld: integer,
    whole: flag,
  }),
  DealOpened: record({ deal: integer, opened, told: texts }),
  WitnessArrived: record({ witness, head_seq: integer, head_hash: text, signature: text }),
  WitnessLeft: record({
    witness,
    reason: oneOf("chose", "lost", "stopping", "revoked", "reseeded", "off"),
    signature: orNull(text),
  }),
  RollDeclared: record({
    by: text,
    declaration: record({
      member: text,
      command: text,
      sent: text,
      run: oneOf("open", "secret"),
      draw: text,
      open: text,
      secret: text,
    }),
    witnesses: listOf(witness),
    voids: integer,
  }),
  RollVoided: record({
    by: text,
    member: text,
    reason: oneOf("unanswered", "failed", "reseeded"),
    answers: listOf(orNull(text)),
    silent: listOf(witness),
  }),
};

export const WITNESSING = ["WitnessArrived", "WitnessLeft", "RollDeclared", "RollVoided"];

const BODY = record({
  type: text,
  version: integer,
  time: text,
  member: text,
  command: text,
  data: anything,
});
const firstVersion = oneOf(1);

/** @typedef {keyof typeof EVENTS} Type */
/** @template {Type} T @typedef {ReturnType<typeof EVENTS[T]>} Data */
/** @typedef {Data<"DiceRolled">} Roll */
/** @typedef {ReturnType<typeof witness>} Witness */
/** @typedef {ReturnType<typeof notice>} Notice */
/** @typedef {ReturnType<typeof BODY>} Event */

/** @type {(body: string) => Event} */
export function readEvent(body) {
  const event = BODY(parseJson(body));
  // A pack puts its id before the type of the hands that it deals.
  if (event.type.endsWith(".HandDealt")) event.type = "HandDealt";
  if (Object.hasOwn(EVENTS, event.type)) {
    /** @type {typeof anything} */
    const shape = EVENTS[/** @type {Type} */ (event.type)];
    within("version", firstVersion, event.version);
    within("data", shape, event.data);
  }
  return event;
}

export const ALWAYS_PUBLIC = new Set([
  "SeedsCommitted",
  "DiceUsed",
  "RollsRevealed",
  "SecretsOpened",
  "DealOpened",
  "Undone",
  "Redone",
  "Corrected",
  "CommandsKept",
  "Overridden",
  "Intervened",
  "MemberJoined",
  "MemberRemoved",
  "MemberRenamed",
  "SideAssigned",
  "TokenIssued",
  "TokensEnded",
  "AppAdded",
  "AppRevoked",
  "AppLetIn",
  "AppShutOut",
  "SessionStarted",
  "SessionForked",
  "PacksEnabled",
  "RulesetStated",
  "DisputeOpened",
  "DisputeRuled",
  ...WITNESSING,
]);

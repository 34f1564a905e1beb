// A sound file, explained to a player.
import { modified, naturalOf } from "./arithmetic.js";
/** @import { Roll, Witness } from "./events.js" */
/** @import { Known } from "./known.js" */
/** @import { Counts } from "./standings.js" */

/** @typedef {Awaited<ReturnType<typeof import("./receipt.js").checkReceipt>>} ReceiptReport */
/** @typedef {Awaited<ReturnType<typeof import("./export.js").checkExport>>} ExportReport */
/** @typedef {Awaited<ReturnType<typeof import("./head.js").checkHead>>} HeadReport */
/** @typedef {ReceiptReport | ExportReport | HeadReport} Report */

/** @type {(report: Report, known: Known) => string[]} */
export function explained(report, known) {
  return [...aboutFile(report, known), ...aboutKey(report, known), aboutHistory(report, known)];
}

/** A file's words must not start a line of their own, steer a terminal or reverse the text. */
export const printable = (/** @type {string} */ line) =>
  line.replace(/[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu, "\ufffd");

/** @param {Report} report @param {Known} known */
function aboutFile(report, { witness }) {
  if (report.kind === "receipt") return [...aboutReceipt(report), ...aboutWitnesses(report, witness)];
  if (report.kind === "export") return [...aboutExport(report), ...aboutWitnessing(report, witness)];
  return [`The signed head of session ${report.session}, at entry ${report.head.seq}.`];
}

/** @param {ExportReport} report */
function aboutExport({ session, name, head, rolls, deals, undone, sealedEntries }) {
  const lines = [
    `The log of session ${session} as ${name} may see it, unbroken up to entry ${head.seq}.`,
    `Nothing meant for ${name} is withheld. Entries sealed for others: ${sealedEntries}.`,
    `Rolls: ${tally(rolls)}.${undone ? ` Undone since: ${undone}.` : ""}`,
    `Deals: ${tally(deals)}.`,
  ];
  if (rolls.entered + deals.entered) lines.push("Entered dice and cards are somebody’s word.");
  if (rolls.sealed + deals.sealed) {
    lines.push("What is sealed is fixed in the log, and can be checked once it is opened.");
  }
  return lines;
}

/** @param {Counts} counts */
function tally({ verified, reused, entered, sealed }) {
  const counts = { verified, "kept by a correction": reused, entered, sealed };
  const present = Object.entries(counts).filter(([, count]) => count);
  return present.map(([what, count]) => `${count} ${what}`).join(", ") || "none";
}

/** @param {ReceiptReport} report */
function aboutReceipt({ session, notice, time, roll, command, standing, pledgedAt }) {
  const lines = [`Roll ${notice.roll} of session ${session}: entry ${notice.seq}, made ${time}.`];
  if (roll) lines.push(told(roll), "The total and any verdicts follow from the faces.");
  else lines.push("The roll is secret. This receipt proves only that it is fixed in the log.");
  if (roll?.sorted_as) lines.push("The name of the outcome is the rules’ word, which an audit checks.");
  if (command) lines.push(`The command, from ${command.by}: ${command.sent}`);
  if (notice.replaces) lines.push(`It was made in place of the undone roll ${notice.replaces}.`);
  if (roll?.reused.length) {
    const cited = [...new Set(roll.reused.map((face) => face.roll))].join(" and roll ");
    lines.push(`A correction kept ${roll.reused.length} of the faces from roll ${cited}.`);
  }
  if (pledgedAt) {
    lines.push(
      `The ${roll?.reused.length ? "other " : ""}faces follow from a seed that the server ` +
        `committed to at entry ${pledgedAt}, before the command was given.`,
    );
  }
  if (standing === "reused") lines.push("The kept faces are proven in the same receipt.");
  if (standing === "entered") {
    lines.push("Faces were entered from real dice, and nobody can prove how those fell.");
  }
  if (standing === "sealed" && roll) {
    lines.push("The faces are not yet proven: that takes a seed which is still behind the screen.");
  }
  return lines;
}

/** @param {Roll} roll */
export function told(roll) {
  const { who, expression, purpose, faces, modifiers } = roll;
  const action = [who, "rolls", expression, purpose].filter(Boolean).join(" ");
  const natural = naturalOf(roll) ? ` on a natural ${roll.natural ?? faces[0]}` : "";
  const checks = roll.checks.map(({ target, verdict, ruled }) => {
    const needed = `${spoken(target.comparison)} ${modified(target.base, target.modifiers)}`;
    const from = target.modifiers.length ? ` (${target.base}${listed(target.modifiers)})` : "";
    const against = target.against ? ` against ${target.against}` : "";
    const ruling = ruled ? `, overridden by the GM to ${spoken(ruled)}` : "";
    return `; needs ${needed}${from}${against}: ${spoken(verdict)}${natural}${ruling}`;
  });
  const pools = roll.working.filter((term) => typeof term === "object");
  const fate = new Set(pools.flatMap((pool) => (pool.fate ? pool.use : [])));
  const shown = faces.map((face, die) => (fate.has(die) ? "−0+"[face - 1] : face));
  const sorted = roll.sorted_as ? `: ${roll.sorted_as.replaceAll("_", " ")}` : "";
  const result = `${listed(modifiers)}${made(roll, pools)}${sorted}${checks.join("")}`;
  return `${action}: [${shown.join(", ")}]${result}.`;
}

/** @type {(roll: Roll, pools: import("./arithmetic.js").Pool[]) => string} */
function made({ working, modifiers, checks, total, sorted_as: sorted }, pools) {
  const counting = pools.filter((pool) => (pool.at_least ?? pool.at_most) !== undefined).length;
  if (counting && counting === pools.length) return ` makes ${total} success${total === 1 ? "" : "es"}`;
  const isBare = working.every((term) => (typeof term === "object" ? !term.fate : term === "+"));
  // Faces that are only sorted have no sum that means anything.
  return sorted && isBare && !(counting || modifiers.length || checks.length) ? "" : ` makes ${total}`;
}

/** @param {string} name */
const spoken = (name) => name.replace("_", " ");

/** @param {Roll["modifiers"]} modifiers */
const listed = (modifiers) =>
  modifiers
    .map(({ source, value }) => ` ${value < 0 ? "−" : "+"} ${Math.abs(value)} ${source}`)
    .join("");

/** @type {(report: Report, known: Known) => string[]} */
function aboutKey({ key }, known) {
  const lines = [];
  if (known.key) lines.push("It is signed with the key that you already had.");
  else if (known.savedKey === key) lines.push("It is signed with the key of your saved file.");
  else lines.push(`It is signed with the key ${key}. Make sure that it is the server’s.`);
  if (known.savedKey && known.savedKey !== key) {
    lines.push("That is NOT the key of the file that you saved. An import changes the key.");
  }
  return lines;
}

/** @type {(report: Report, known: Known) => string} */
function aboutHistory({ kind, heads }, { saved }) {
  if (!saved.size) {
    return "The holder of that key could still have rewritten history. A saved head would show it.";
  }
  const shared = [...saved.keys()].filter(
    (seq) => kind === "export" || heads.some((head) => head.seq === seq),
  );
  if (!shared.length) return "It shares no entry with what you saved, so could not be compared.";
  return `Up to entry ${Math.max(...shared)}, its history is the one that you saved.`;
}

/** @type {(report: ReceiptReport, device?: string) => string[]} */
function aboutWitnesses(report, device) {
  if (report.roll?.faces.length === 0) return [];
  const seen = report.standing === "entered" ? [] : [...aboutDevices(report, device), ...aboutVoids(report)];
  return [...seen, ...aboutTries(report)];
}

const ROLES = { gm: "GM, ", spectator: "spectator, ", player: "" };

/** @param {Witness[]} devices */
const named = (devices) =>
  devices.map(({ name, role, key }) => `${name} (${ROLES[role]}key ${key.slice(0, 16)}…)`).join(", ");

/** @type {(report: ReceiptReport, device?: string) => Generator<string>} */
function* aboutDevices({ witnessed: { witnesses, onlookers, voids, first }, standing, tries }, device) {
  if (!witnesses.length) {
    yield "Nobody witnessed this roll. It holds against the players, but the host could have chosen it.";
    if (onlookers?.length) {
      yield `No player’s device saw it, only ${named(onlookers)}. A GM can fill such seats alone.`;
    }
    return;
  }
  yield `Witnessed by ${named(witnesses)}.`;
  const claim =
    tries && !(tries.sealed || tries.taken_back || tries.later || voids)
      ? "nobody could choose its faces, not even the host"
      : "this one try fell by chance, though it may have been picked from several";
  if (standing === "sealed") {
    yield `Once it is opened and checks out, ${claim}, if one of those devices is honest.`;
  } else if (witnesses.some(({ key }) => key === device)) {
    yield `Your own device witnessed this roll, so ${claim}.`;
  } else {
    const yours = device ? ": your device is not among them" : "";
    yield `If one of those devices is honest, ${claim}. The names are the host’s word${yours}.`;
  }
  if (!first) {
    yield "It is not its command’s first draw. Only the rules can show that it is the one that they called for.";
  }
}

/** @type {(report: ReceiptReport) => Generator<string>} */
function* aboutVoids({ witnessed: { witnesses, voids }, dropped }) {
  if (voids) {
    yield `Declarations voided just before it: ${voids}. The host may have seen each of those ` +
      "results, and thrown it away for another try.";
  }
  const left = witnesses.length ? "" : ", which left this roll with none";
  if (dropped.length) yield `A void dropped the witness of ${dropped.join(", ")}${left}.`;
}

/** @type {(report: ReceiptReport) => Generator<string>} */
function* aboutTries({ tries }) {
  if (!tries) {
    yield "This receipt is of an earlier format, which does not count other tries, so the roll " +
      "may have been picked from several. Get a new receipt.";
    return;
  }
  const { among, sealed, taken_back: takenBack, in_a_row: inARow, later } = tries;
  if (sealed || takenBack) {
    yield `Earlier tries by the same member: ${sealed} sealed and ${takenBack} taken back, in the ` +
      `last ${among} of the table’s rolls, ${inARow} of them in a row just before this one.`;
  }
  if (later) yield `Later tries by the same member: ${later} taken back, or sealed while this one was secret.`;
  if (sealed || takenBack || later) {
    yield "Whoever has several tries can pick the one that counts. The roll record lists them.";
  } else if (among) {
    yield `By the server’s count, the last ${among} of the table’s rolls hold no other try that ` +
      "the same member hid or took back.";
  }
}

/** @type {(report: ExportReport, device?: string) => string[]} */
function aboutWitnessing({ witnessing: { rolls, yours, voids, drops, isOpen } }, device) {
  return [
    `Witnessed rolls: ${rolls}. The host could have chosen any other roll of the server’s.`,
    device && `Your own device witnessed ${yours} of them.`,
    voids.length && `Declared and then voided, by whose roll it was: ${timesEach(voids)}.`,
    drops.length && `Witnesses that left without signing off, as at a restart, a fork or a lost connection: ${timesEach(drops)}.`,
    isOpen && "The log ends with a declared roll that is neither made nor void. Get a later export.",
  ].flatMap((line) => (line ? [line] : []));
}

/** @param {string[]} names */
const timesEach = (names) =>
  [...new Set(names)]
    .map((name) => `${name} ${names.filter((each) => each === name).length}`)
    .join(", ");

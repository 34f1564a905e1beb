/** Who plays a character, and lending one to another member. */
/** @import {Layout, Peek, Table} from "/console/pack.js" */
/** @import {Scene} from "./types.js" */
/** @typedef {{owner: string | null, borrower?: string}} Played */
import { choicesOf, commandButton, own } from "/console/pack.js";

/** As its owner, or as its borrower. @param {string} member @param {Played | undefined} sheet */
export function plays(member, sheet) {
  return sheet?.owner === member || sheet?.borrower === member;
}

/** @param {Table} table @param {Played} sheet */
const mayTakeBack = ({ isGm, you }, sheet) => Boolean(sheet.borrower) && (isGm || sheet.owner === you.id);

/** @param {Scene} scene @param {string} id */
export function endLoanButton(scene, id) {
  const aimed = { initial: { targets: [id] }, kind: "quiet" };
  return mayTakeBack(scene.table, scene.state.characters[id]) && commandButton(scene, "EndLoan", "End loan", aimed);
}

/** @param {(table: Table, sheet: Played) => unknown} fits */
const among = (fits) => (/** @type {Table} */ table) =>
  choicesOf(table.state, "character").filter(([id]) => fits(table, table.state.characters[id]));

/** @param {Table} table @param {Peek} peek */
function borrowers({ state }, peek) {
  /** @type {string[]} */
  const lent = peek("targets") ?? [];
  return choicesOf(state, "member").filter(
    ([id]) => state.members[id].role !== "spectator" && !lent.some((each) => plays(id, own(state.characters, each))),
  );
}

/** @type {Record<string, Layout>} */
export const LOAN_FORMS = {
  EndLoan: { verb: "End the loan", choices: { targets: among(mayTakeBack) } },
  LendCharacter: {
    verb: "Lend",
    says: "The borrower reads the whole sheet, hidden parts and all. Its owner keeps it.",
    first: ["targets", "to"],
    titles: { to: "Lend to" },
    choices: { targets: among((_, sheet) => sheet.owner), to: borrowers },
  },
};

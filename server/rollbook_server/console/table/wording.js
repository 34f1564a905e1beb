/** A command in a few words, for when its button or its form is no longer there. */
/** @import {Json, State} from "./types.js" */
import { label, spaced } from "../ui/words.js";
import { anyName } from "./names.js";

const LONGEST = 80;

/** @param {State} state @param {unknown} value @returns {string[]} */
function namesIn(state, value) {
  if (typeof value === "string") return [anyName(state, value) ?? value];
  const parts = value && typeof value === "object" ? Object.values(value) : [];
  return parts.flatMap((each) => namesIn(state, each));
}

/** @param {State} state @param {string} type @param {Json} args */
export function wordsFor(state, type, args) {
  const move = state.actions.moves.find(
    (each) =>
      each.type === type && Object.entries(each.args).every(([name, is]) => args[name] === is),
  );
  const details = Object.entries(args)
    .filter(([name]) => !move || name in move.choose)
    .flatMap(([name, value]) =>
      typeof value === "number" ? `${label(name).toLowerCase()} ${value}` : namesIn(state, value),
    );
  const letters = [...[move?.label ?? spaced(type), details.join(", ")].filter(Boolean).join(": ")];
  return letters.slice(0, LONGEST).join("") + (letters.length > LONGEST ? "…" : "");
}

/** "Are these dice rigged?": each member's faces on each die, against what fair dice would give. */
/** @import {Table} from "../table/table.js" */
/** @import {Json} from "../table/types.js" */
/** @typedef {{low: number, high: number, count: number, expected: number}} Bin */
import { die, FATE_FACES } from "../dice/die.js";
import { own } from "../table/names.js";
import { h } from "../ui/dom.js";
import { badge, emptyState, hint, whenLoaded } from "../ui/widgets.js";
import { counted } from "../ui/words.js";
import { mishapsView } from "./witnesses.js";

/** @type {Record<string, [string, string]>} */
const VERDICTS = {
  too_few: ["Too few to say", ""],
  consistent: ["Looks fair", "good"],
  suspect: ["Suspect", "bad"],
};

/** @param {Bin[]} bins @param {boolean} fate */
function chart(bins, fate) {
  const named = (/** @type {number} */ face) => (fate ? FATE_FACES[face + 1] : face);
  const tallest = Math.max(...bins.flatMap(({ count, expected }) => [count, expected]));
  const told = bins.map(
    ({ low, high, count, expected }) =>
      `${low === high ? named(low) : `${low} to ${high}`}: ${count}, expected ${expected.toFixed(1)}`,
  );
  return h(".chart", { role: "img", "aria-label": told.join("; ") },
    bins.map(({ high, count, expected }, index) =>
      h("div", { title: told[index], vars: { share: count / tallest, due: expected / tallest } },
        h("span"),
        h("small", null, (bins.length <= 12 || index % 4 === 3) && named(high)),
      ),
    ),
  );
}

/** @param {Json} found */
function dieView({ member, name, fate, faces, bins, verdict, text, p_adjusted: chance, ...found }) {
  const sides = fate ? "F" : found.sides;
  const [words, kind] = own(VERDICTS, verdict) ?? [verdict, ""];
  return h("figure.fairness", { key: `${member} ${sides}` },
    h("figcaption", null,
      die(sides),
      h("div", null, h("b", null, `${name}’s d${sides}`), h("small", null, counted(faces, "face"))),
      badge(words, kind),
    ),
    chart(bins, fate),
    hint(
      text,
      chance !== null && ` (p = ${chance.toPrecision(2)}, allowing for all the dice tested.)`,
    ),
  );
}

/** @param {Table} table */
export function fairnessView(table) {
  return whenLoaded(table.read("/fairness"), ({ dice, entered, rolls, sealed, revealed, opened, witnessing }) => {
    if (rolls === 0)
      return emptyState("die", "No dice have been rolled",
        "Each member’s faces will be counted here, against what fair dice would give.",
      );
    return [
      hint(
        "The bars are how often each face came up. The line is what a fair die would give.",
        sealed + revealed > 0 && ` Left out: ${counted(sealed + revealed, "roll")} made in secret.`,
        opened > 0 && ` Counted: ${counted(opened, "secret roll")} from stretches that were opened whole.`,
      ),
      h(".charts", null, dice.map(dieView)),
      entered.length > 0 && [
        h("h3", null, "Real dice, entered by hand"),
        h(".charts", null, entered.map(dieView)),
      ],
      mishapsView(witnessing),
    ];
  });
}

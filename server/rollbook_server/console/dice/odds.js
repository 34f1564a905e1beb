/** The server's exact odds, as bars. */
/** @import {Table} from "../table/table.js" */
/** @import {Json, Preview, State} from "../table/types.js" */
import { fromPacks, lookUp } from "../pack-support/registry.js";
import { anyName } from "../table/names.js";
import { h } from "../ui/dom.js";
import { hint } from "../ui/widgets.js";
import { label } from "../ui/words.js";

/** @typedef {{text: string, tone: string, chance: string}} Row */

const good = () => ["critical_success", "success", ...fromPacks("good").flat()];
const bad = () => ["failure", ...fromPacks("bad").flat(), "critical_failure"];
const MOST_COLUMNS = 60;

/** @param {string} outcome */
export function toneOf(outcome) {
  return good().includes(outcome) ? "good" : bad().includes(outcome) ? "bad" : "warn";
}

/** Its two parts can be far too long for a float. @param {string} fraction */
function chance(fraction) {
  const [above, below] = fraction.split("/").map(BigInt);
  return Number((above * 10n ** 12n) / below) / 1e12;
}

/** Never rounds a possibility to none, or to a certainty. @param {string} fraction */
function percent(fraction) {
  const rounded = Math.round(chance(fraction) * 1000) / 10;
  if (rounded === 0 && fraction !== "0/1") return "<0.1%";
  return rounded === 100 && fraction !== "1/1" ? ">99.9%" : `${rounded}%`;
}

/** The good outcomes lead. @param {Record<string, string>} odds */
function ranked(odds) {
  const [first, last] = [good(), bad()];
  const rank = (/** @type {string} */ outcome) =>
    first.includes(outcome) ? first.indexOf(outcome) : first.length + 1 + last.indexOf(outcome);
  return Object.entries(odds).sort(([one], [other]) => rank(one) - rank(other));
}

/** @param {Record<string, string>} odds @returns {Row[]} */
function rowsOf(odds) {
  return ranked(odds).map(([outcome, fraction]) => ({
    text: label(outcome),
    tone: `${toneOf(outcome)}${outcome.startsWith("critical") ? " critical" : ""}`,
    chance: fraction,
  }));
}

/** @param {State} state @param {string} type @param {Preview} preview @returns {Row[]} */
function asTheGiverSees(state, type, { odds = {}, prospects }) {
  return (
    prospects?.map((each) => ({ ...each, tone: each.tone === "even" ? "warn" : each.tone })) ??
    rowsOf(lookUp("forms", type)?.odds?.(odds, state) ?? odds)
  );
}

/** @param {Row[]} rows */
function outcomesView(rows) {
  return h(".odds", null,
    h(".odds-bar", { "aria-hidden": true },
      rows.map((row) =>
        h("span", { key: row.text, class: row.tone, vars: { share: chance(row.chance) } }),
      ),
    ),
    h("ul", null,
      rows.map((row) =>
        h("li", { key: row.text, class: row.tone, title: row.chance },
          h("b", null, percent(row.chance)),
          ` ${row.text}`,
        ),
      ),
    ),
  );
}

/** @param {Record<string, string>} odds */
function totalsView({ beyond, ...odds }) {
  const totals = Object.entries(odds)
    .map(([total, fraction]) => ({ total: Number(total), share: chance(fraction) }))
    .sort((one, other) => one.total - other.total);
  const width = Math.ceil(totals.length / MOST_COLUMNS);
  const columns = Array.from({ length: Math.ceil(totals.length / width) }, (_, index) => {
    const within = totals.slice(index * width, (index + 1) * width);
    return within.reduce((sum, { share }) => sum + share, 0) / within.length;
  });
  const tallest = Math.max(...columns);
  const mean = totals.reduce((sum, { total, share }) => sum + total * share, 0);
  return h(".spread", null,
    h(".columns", { "aria-hidden": true },
      columns.map((share) => h("span", { vars: { share: share / tallest } })),
    ),
    h("p", null,
      h("span", null, totals[0].total),
      h("span", null, `${beyond ? "about " : ""}${Math.round(mean * 10) / 10} on average`),
      h("span", null, `${totals.at(-1)?.total}${beyond ? "+" : ""}`),
    ),
  );
}

/** @param {State} state @param {string} type of the command @param {Preview} preview */
export function oddsView(state, type, preview) {
  const { odds, targets, saves = {}, assumed } = preview;
  if (!odds) return null;
  if (Object.keys(odds).some((key) => /^-?\d+$/.test(key))) return totalsView(odds);
  return [
    targets
      ? Object.entries(targets).map(([id, each]) => [
          h("h3", null, anyName(state, id) ?? label(id)),
          outcomesView(rowsOf(each)),
        ])
      : outcomesView(asTheGiverSees(state, type, preview)),
    Object.entries(saves).map(([id, each]) =>
      hint(`If the hit lands, ${anyName(state, id) ?? label(id)} resists its effect ${percent(each)} of the time.`),
    ),
    assumed && hint("These odds take an ordinary value for what you may not see."),
  ];
}

/** @param {Row[]} rows */
function percentOfAny(rows) {
  const [above, below] = rows
    .map((row) => row.chance.split("/").map(BigInt))
    .reduce(([a, b], [c, d]) => [a * d + c * b, b * d], [0n, 1n]);
  if (above === 0n) return "0%";
  return percent(above === below ? "1/1" : `${above}/${below}`);
}

/** One name for these good results. A critical goes without saying. @param {Row[]} wanted */
function wordsFor(wanted) {
  const plain = wanted.filter(({ tone }) => tone === "good");
  return plain.length === 1 || wanted.length === 1 ? (plain[0] ?? wanted[0]).text : undefined;
}

/**
 * The chance that it goes well for its giver, to put on a button.
 * @param {Table} table
 * @param {string} type
 * @param {Json} args
 */
export function briefOdds(table, type, args) {
  // An old answer stays until the new one comes, so each question needs a place of its own.
  const name = JSON.stringify([type, args, table.questions.answeredBy(type, args)?.id]);
  const { value } = table.preview(name, type, args);
  const rows = value ? asTheGiverSees(table.state, type, value) : [];
  if (rows.every(({ tone }) => tone.startsWith("warn"))) return null;
  const wanted = rows.filter(({ tone }) => tone.startsWith("good"));
  // The rules' own words may begin with a name.
  const words = value?.prospects ? wordsFor(wanted) : wordsFor(wanted)?.toLowerCase();
  return h("small.chance", null, `${percentOfAny(wanted)} ${words ?? "in your favour"}`);
}

/** A character's pools along the story, and the numbers that added packs keep for it. */
/** @import {Table} from "../table/table.js" */
/** @import {Stretch} from "./stretch.js" */
/** @typedef {{seq: number, kept?: Record<string, number>} & Record<string, any>} Pools */
/** @typedef {{pools: Pools[], labels: Record<string, string>}} Curves */
/** @typedef {[seq: number, value: number][]} Points */
import { h } from "../ui/dom.js";
import { hint } from "../ui/widgets.js";
import { label } from "../ui/words.js";
import { lane } from "./marks.js";

const POOLS = ["hp", "sdc", "power_points"];
// So many ways to draw a pack's numbers, which then repeat.
const STYLES = 4;
const PAGE = 1000;
const MOST_PAGES = 10;

/**
 * The latest pages up to a position.
 * @param {Table} table
 * @param {{character: string, as: string | undefined, before: number}} asked
 */
export async function fetchPools({ client }, { character, as, before: end }) {
  /** @type {Pools[]} */
  let all = [];
  /** @type {Curves["labels"]} */
  const labels = {};
  for (let page = 0; page < MOST_PAGES; page++) {
    const before = all[0]?.seq ?? end;
    const found = await client.get(`/story/pools/${character}`, { as, before, limit: PAGE });
    if (found.pools.length === 0) break;
    all = [...found.pools, ...all];
    Object.assign(labels, found.labels);
  }
  return { pools: all, labels };
}

/** From the value that the stretch begins with. @param {Points} points @param {Stretch} stretch */
function within(points, stretch) {
  return points.slice(Math.max(0, points.findLastIndex(([seq]) => seq <= stretch.from)));
}

/** @param {Curves} found @param {Stretch} stretch @param {number} at */
export function curveView({ pools, labels }, stretch, at) {
  const drawn = [
    ...POOLS.map((pool) => ({ pool, words: label(pool), style: pool })),
    ...Object.entries(labels).map(([pool, words], index) => ({
      pool,
      words: words.charAt(0).toUpperCase() + words.slice(1),
      style: `of-pack of-pack-${index % STYLES}`,
    })),
  ];
  const curves = drawn.map((curve) => {
    /** @type {Points} */
    const points = pools.flatMap((each) => {
      const value = each[curve.pool] ?? each.kept?.[curve.pool];
      return value === undefined || each.seq > stretch.to ? [] : [[each.seq, value]];
    });
    return { ...curve, points: within(points, stretch) };
  }).filter(({ points }) => points.some(([, value]) => value !== 0));
  if (curves.length === 0) return hint("None of this character’s pools can be seen here.");
  const values = curves.flatMap(({ points }) => points.map(([, value]) => value));
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const y = (/** @type {number} */ value) => (100 * (high - value)) / (high - low);
  const paths = curves.map(({ pool, style, points }) => {
    const steps = points.map(([seq, value], index) => {
      const x = 100 * stretch.share(seq);
      return index === 0 ? `M${x} ${y(value)}` : `H${x}V${y(value)}`;
    });
    return h("path", { key: pool, class: style, d: `${steps.join("")}H100` });
  });
  const drawing = h("svg",
    {
      viewBox: "0 0 100 100",
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": `Pools between ${low} and ${high}`,
    },
    h("path.zero", { d: `M0 ${y(0)}H100` }),
    paths,
  );
  const legend = curves.map(({ pool, words, style, points }) =>
    h("span", { key: pool, class: style },
      `${words} `,
      h("b", null, points.findLast(([seq]) => seq <= at)?.[1] ?? "–"),
    ),
  );
  return [
    lane("Pools", "party", [drawing, h("small", null, high)], "curve"),
    h("p.legend", null, legend),
  ];
}

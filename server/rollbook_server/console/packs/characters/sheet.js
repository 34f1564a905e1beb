/** A character's card, with everything that it can do a click away. */
/** @import {Content} from "/console/pack.js" */
/** @import {Character, Scene} from "./types.js" */
/** @typedef {{part: "attributes" | "attacks" | "skills", key: string, words: Content, kind: string}} Trait */
import {
  badge,
  commandButton,
  h,
  hint,
  icon,
  iconButton,
  label,
  meter,
  nameOf,
  openHistory,
  portrait,
  sections,
} from "/console/pack.js";
import { scoresView, skillUnit } from "./attributes.js";
import { belongingsView, poolsView, supplyOf } from "./belongings.js";
import { gameTime } from "./clock.js";
import { conditionBadges, extraSdcView, until } from "./conditions.js";
import { openDetails } from "./details.js";
import { endLoanButton } from "./loans.js";

/** @param {Scene} scene @param {string} id @param {"hp" | "sdc" | "power_points"} pool */
export function poolView(scene, id, pool) {
  const sheet = scene.state.characters[id];
  const [now = 0, most = 0] = [sheet[pool], sheet[`max_${pool}`]];
  const why = () => openHistory(scene, id, pool);
  return most > 0 && meter(label(pool), now, most, { kind: pool, why });
}

/** @param {Scene} scene @param {string} id @param {Character} sheet */
function badges(scene, id, sheet) {
  const status = sheet.object && sheet.status === "dead" ? "destroyed" : sheet.status;
  return h(".badges", null,
    status !== "ok" &&
      badge(
        `${label(status)}${until(sheet.wakes_at)}${sheet.dies_at ? `, dies ${gameTime(sheet.dies_at)}` : ""}`,
        "bad",
      ),
    conditionBadges(scene.state, sheet),
    sheet.hidden && badge([icon("eye"), "Hidden"]),
    sheet.veiled && badge([icon("lock"), "Veiled"]),
    sections(scene, "sheet.badges", id),
  );
}

/** @param {Scene} scene @param {string} id @param {Character} sheet */
function body(scene, id, sheet) {
  /** Plain words, unless another pack has a use for it. @param {Trait} trait */
  const offer = (trait) =>
    sections(scene, "sheet.trait", id, trait).find(Boolean) ??
    h("span", { class: trait.kind }, trait.words);
  const aimed = { initial: { target: id }, kind: "small quiet" };
  return [
    h(".bars", null,
      poolView(scene, id, "hp"),
      poolView(scene, id, "sdc"),
      extraSdcView(scene, id),
      sections(scene, "sheet.bars", id),
      poolsView(scene, id, sheet),
    ),
    !sheet.object &&
      scoresView(scene.state, sheet, (key, words) => offer({ part: "attributes", key, words, kind: "score" })),
    h(".abilities", null,
      sections(scene, "sheet.abilities", id),
      Object.entries(sheet.attacks ?? {}).map(([key, { damage, spends, effect }]) => {
        const left = spends && ` · ${supplyOf(scene, sheet, spends)} left`;
        const words = [icon("sword"), key, " ", h("small", null, damage, effect && ` + ${effect.condition ?? "effect"}`, left)];
        return offer({ part: "attacks", key, words, kind: "ability weapon" });
      }),
      Object.entries(sheet.skills ?? {}).map(([key, percent]) => {
        const words = [key, " ", h("small", null, `${percent}${skillUnit(scene.table)}`)];
        return offer({ part: "skills", key, words, kind: "ability" });
      }),
    ),
    belongingsView(scene, id, sheet),
    sections(scene, "sheet", id),
    h(".buttons.foot", null,
      sections(scene, "sheet.buttons", id),
      commandButton(scene, "ApplyDamage", "Damage", aimed),
      commandButton(scene, "Heal", "Heal", aimed),
      endLoanButton(scene, id),
    ),
  ];
}

/** @param {Scene} scene @param {string} id */
export function sheetView(scene, id) {
  const { state } = scene;
  const sheet = state.characters[id];
  const players = [sheet.borrower, sheet.owner].flatMap((each) => (each ? nameOf(state, "member", each) : []));
  const player = sheet.owner
    ? `Played by ${players.join(" for ")}`
    : sheet.object
      ? "Object"
      : "Run by the GM";
  const kind = [(sheet.status !== "ok" || sheet.helpless) && "down", sheet.hidden && "hidden"];
  return h("article.panel.sheet", { key: id, class: kind, "aria-label": sheet.name },
    h("header", null,
      portrait(id, sheet.name),
      h("div", null, h("h3", null, sheet.name), h("small", null, player)),
      sheet.attributes &&
        iconButton("more", `Whole sheet of ${sheet.name}`, () => openDetails(scene, id)),
    ),
    badges(scene, id, sheet),
    sheet.attributes ? body(scene, id, sheet) : hint("Only the name is known."),
  );
}

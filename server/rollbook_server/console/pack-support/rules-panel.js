/** Which rules a table plays, and the house rules that tune them. */
/** @import {Pack} from "../forms/catalog.js" */
/** @import {Table} from "../table/table.js" */
import { withRequired } from "../forms/catalog.js";
import { commandButton } from "../forms/command.js";
import { h } from "../ui/dom.js";
import { confirmThen } from "../ui/overlays.js";
import { badge, button, panel } from "../ui/widgets.js";
import { label } from "../ui/words.js";

/** @param {Table} table @param {Pack} pack */
function confirmEnabling(table, { id, title }) {
  const needed = withRequired(table.catalog.packs, [id]);
  const others = needed.filter((each) => each.id !== id && !table.plays(each.id));
  const warning = [
    others.length > 0 && `It brings ${others.map((each) => each.title).join(" and ")} with it. `,
    "Everyone at the table gets it at once, and no undo takes it back.",
  ];
  confirmThen(`Enable ${title}`, warning, "Enable", () => table.give("EnablePack", { pack: id }));
}

/** @param {Table} table */
export function rulesView(table) {
  const listed = table.keepsHouse ? table.catalog.packs.filter(({ id }) => !table.withdrawn("packs", id)) : table.packs;
  return (
    listed.length > 0 &&
    panel("Rules", null,
      h("ul.members", null,
        listed.map((pack) =>
          h("li.member", { key: pack.id, "aria-label": pack.title },
            h("div", null, h("b", null, pack.title), h("small", null, pack.description)),
            table.plays(pack.id)
              ? badge("In play", "good")
              : button("Enable…", () => confirmEnabling(table, pack), "small"),
          ),
        ),
      ),
    )
  );
}

/** @param {Table} table */
export function optionsView(table) {
  const off = table.catalog.packs.filter(({ id }) => !table.plays(id));
  const options = Object.entries(table.state.options).filter(
    ([name]) => !table.withdrawn("options", name) && !off.some((pack) => pack.options.includes(name)),
  );
  return panel("House rules",
    commandButton(table.scene, "SetOptions", "Change…", { title: "House rules", kind: "small" }),
    h("dl.figures", null,
      options.map(([name, value]) =>
        h("div", null,
          h("dt", null, label(name)),
          h("dd", null, typeof value === "boolean" ? (value ? "Yes" : "No") : label(String(value))),
        ),
      ),
    ),
  );
}

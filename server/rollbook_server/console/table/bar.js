/** The bar above every page of a table. */
/** @import {Table} from "./table.js" */
import { openCommand } from "../forms/command.js";
import { openPalette } from "../forms/palette.js";
import { seatsAt, sit } from "../lobby/seats.js";
import { sections } from "../rules/active.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { themeButton } from "../ui/theme.js";
import { button, iconButton } from "../ui/widgets.js";
import { label, sideName } from "../ui/words.js";

/** @param {Table} table */
export function barView(table) {
  const { you, client } = table;
  const open = (/** @type {string} */ type) => () => openCommand(table, type);
  const gmSeat = !table.isGm && seatsAt(table.seat.session).find(({ role }) => role === "gm");
  const who = new Set([you.name, label(you.role), table.hasSides && you.side && sideName(you.side)]);
  return h("header.bar-top", null,
    h("img", { src: "/console/icon.svg", alt: "", width: 36, height: 36 }),
    h(".title", null,
      h("h1", null, client.session.name),
      h("small", null, [...who].filter(Boolean).join(" · ")),
    ),
    h(".buttons.play-tools", null,
      sections(table.scene, "bar"),
      you.role !== "spectator" &&
        iconButton("undo", "Undo", open("Undo"), { disabled: !client.rewinds.undo }),
      table.isGm && iconButton("redo", "Redo", open("Redo"), { disabled: !client.rewinds.redo }),
      you.role !== "spectator" && button([icon("commands"), "Commands"], () => openPalette(table)),
      gmSeat && button("Back to the GM’s seat", () => sit(gmSeat)),
    ),
    h(".buttons.own-tools", null,
      themeButton(),
      iconButton("door", "Leave for the lobby", () => sit(false)),
    ),
  );
}

import { Rollbook, type Commands, type LogEvent, type State } from "rollbook-client";
import type { CharacterView } from "rollbook-client/schema";

declare const table: Rollbook;

// @ts-expect-error
await table.send("AplyDamage", { targit: 1 });
// @ts-expect-error
await table.send("AplyDamage", { target: "mira", amount: 1 });
// @ts-expect-error
await table.send("ApplyDamage", { targit: "mira", amount: 1 });
// @ts-expect-error
await table.send("ApplyDamage", { target: 1, amount: 1 });
// @ts-expect-error
await table.send("ApplyDamage", { target: "mira" });
// @ts-expect-error
await table.send("ApplyDamage", {});
// @ts-expect-error
await table.send("Redo", { to: 1 });
// @ts-expect-error
await table.send("CreateCharacter", { character: "a", name: "A", attributes: { iq: true } });
// @ts-expect-error
await table.preview("RollCheck", { character: "mira", check: "skil" });
// @ts-expect-error
table.state.encountre;
// @ts-expect-error
table.state.characters.mira.hpp;
// @ts-expect-error There may be no fight.
table.state.encounter.round;

const sides = ["red", "blue"] as const;
const heal: Commands["Heal"] = { target: "mira", hp: "1d6" };
await table.send("SetUpBattle", { sides });
await table.send("Heal", heal, { dice: [3] });
await table.send("Undo");
await table.send("Redo", {});
await table.send(heal.hp ? "Undo" : "Redo");
await table.send("RollCheck", { character: "mira", check: "psi" });
const mira: CharacterView = table.state.characters.mira;
const round: number | undefined = table.state.encounter?.round;

for (const event of (await table.send("ApplyDamage", { target: mira.name, amount: 1 })).events) {
  if (event.type !== "Damaged") continue;
  const left: number | null = event.data.hp;
  // @ts-expect-error
  event.data.hpp;
}
// @ts-expect-error
table.on("update", ({ events }) => events.some((event) => event.type === "Damagd"));

// An added pack's commands, events, options and parts go unchecked, unless a program describes them.
await table.send("sanity.FaceHorror", { character: "mira" });
table.state["sanity.minds"].mira.sanity + table.state.options["sanity.loss"];
const lost = (event: LogEvent) => event.type === "sanity.SanityLost" && event.data.amount;

declare module "rollbook-client/schema" {
  interface Commands {
    "loot.Search": { room: string };
  }
}
await table.send("loot.Search", { room: "hall" });
// @ts-expect-error
await table.send("loot.Search", { rom: "hall" });

// Names and arguments that are known only at run time go unchecked.
declare const name: string, loose: Record<string, unknown>, anything: any, state: State;
await table.send(name, { targit: 1 });
await table.send(name);
await table.send(anything, anything);
await table.send("ApplyDamage", loose);
await table.send("ApplyDamage", loose as object);
await table.send("ApplyDamage", anything);
for (const move of state.actions.moves) await table.send(move.type, move.args);
const total: number = (await table.send("RollDice", { expression: "d6" })).events[1].data.total;
const told = (event: LogEvent): string => (event.sealed ? "" : event.text) + event.type + state.clock;

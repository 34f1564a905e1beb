/** Barrow in the console: buttons on each sheet, and forms that read well. */
/** @import {PackConsole} from "/console/pack.js" */
import { actorButton, actors } from "/console/pack.js";

const COMMANDS = ["barrow.Attack", "barrow.Dare", "barrow.DeathSave"];

/** @type {PackConsole} */
export default {
  sections: {
    "sheet.buttons": (scene, id) => COMMANDS.map((type) => actorButton(scene, id, type)),
  },
  forms: {
    "barrow.Attack": { legal: { character: actors("barrow.Attack") } },
    "barrow.Dare": {
      titles: { need: "Successes needed", candle: "Burn a candle" },
      legal: { character: actors("barrow.Dare") },
    },
    "barrow.DeathSave": { verb: "Roll", legal: { character: actors("barrow.DeathSave") } },
  },
  good: ["hit", "done", "stable"],
  bad: ["miss", "foiled", "disaster", "fading", "dead"],
};

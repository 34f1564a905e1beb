/** Sanity in the console: a section on each sheet, and a form that reads well. */
/** @import {PackConsole, Scene} from "/console/pack.js" */
/** @typedef {{"sanity.minds": Record<string, {sanity: number, most: number, haunting?: string}>}} Parts */
import { actorButton, actors, h, hint, meter, openHistory, own } from "/console/pack.js";

/** @param {Scene<Parts>} scene @param {string} id of the character */
function mindView(scene, id) {
  const mind = own(scene.state["sanity.minds"], id);
  if (!mind) return actorButton(scene, id, "sanity.SetSanity");
  return [
    meter("Sanity", mind.sanity, mind.most, {
      why: () => openHistory(scene, id, "sanity.minds.sanity"),
    }),
    // The server leaves the haunting out for whoever may not know it.
    mind.haunting && hint(`Haunted: ${mind.haunting}`),
    h(".buttons", null,
      actorButton(scene, id, "sanity.FaceHorror"),
      actorButton(scene, id, "sanity.LoseSanity"),
      actorButton(scene, id, "sanity.Haunt"),
    ),
  ];
}

/** @type {PackConsole<Parts>} */
export default {
  sections: { sheet: mindView },
  forms: {
    "sanity.FaceHorror": {
      verb: "Face it",
      titles: { loss: "Sanity at stake" },
      legal: { character: actors("sanity.FaceHorror") },
    },
  },
  good: ["steady"],
  bad: ["shaken"],
};

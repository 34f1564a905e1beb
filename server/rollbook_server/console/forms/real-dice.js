/** The faces of real dice, as people type them. */
/** @import {Preview} from "../table/types.js" */
/** @import {Field, Spec} from "./types.js" */
import { FATE_FACES } from "../dice/die.js";
import { h } from "../ui/dom.js";
import { input, labelled, select } from "../ui/widgets.js";
import { fieldset } from "./collection-fields.js";
import { flaw } from "./field-errors.js";

/** Beyond this many, the faces go in one box. */
const MOST_NAMED = 24;

const FACE = /^(\d{1,9}|[-−+]1?)$/;

/** Fate dice need no spaces, as in +-0+. @param {string} text */
function wordsIn(text) {
  const words = text.split(/[\s,;]+/).filter(Boolean);
  return words.flatMap((word) => (/^0*[-−+][-−+0]*$/.test(word) ? [...word] : word));
}

/** A sign stays one, so that the server takes it for no other die. @param {string} word */
function faceOf(word) {
  if (/^[-−+]/.test(word)) return word[0] === "+" ? "+" : "−";
  return word === "00" ? 100 : Number(word);
}

/** @param {string} word @param {{most: number, isFate: boolean}} die */
function fits(word, { most, isFate }) {
  const face = faceOf(word);
  if (typeof face === "string") return isFate;
  return isFate ? face <= 1 : face >= 1 && face <= most;
}

/** Each die that a preview says will be rolled. @param {Preview | undefined} preview */
function diceIn(preview) {
  return (preview?.rolls ?? []).flatMap(({ who, purpose, sides, fate }) =>
    sides.map((most, index) => {
      const which = sides.length > 1 ? ` (${index + 1} of ${sides.length})` : "";
      const isFate = fate?.includes(index) ?? false;
      return { most, isFate, name: `${`${who}’s d${isFate ? "F" : most} ${purpose}`.trim()}${which}` };
    }),
  );
}

/** Asks for each die by name, as the faces so far lead to it. They can also be typed in a row. */
export class RealDice {
  /** @type {string[]} */
  #words = [];
  #row = "";

  /** The faces as far as the first that is missing. */
  read() {
    const gap = this.#words.findIndex((word) => !FACE.test(word));
    return this.#words.slice(0, gap < 0 ? undefined : gap).map(faceOf);
  }

  get used() {
    return this.#words.some(Boolean);
  }

  /** @param {number} index @param {string} text */
  #enter(index, text) {
    const length = Math.max(index + 1, this.#words.length);
    this.#words = Array.from({ length }, (_, at) => (at === index ? text.trim() : this.#words[at] ?? ""));
    this.#row = this.#words.join(" ").trim();
  }

  /** @param {Preview | undefined} preview @param {boolean} fresh whether it is of these faces */
  #flaw(preview, fresh) {
    const unread = this.#words.find((word) => word && !FACE.test(word));
    if (unread) return `“${unread}” is not a face. Write numbers, such as 57.`;
    if (!fresh || !this.used) return undefined;
    const faces = this.read();
    const [wrong] = diceIn(preview).flatMap((die, index) => {
      if (index >= faces.length) return `Still to enter: ${die.name}.`;
      if (fits(this.#words[index], die)) return [];
      return `${die.name} shows ${die.isFate ? "−, 0 or +" : `1 to ${die.most}`}.`;
    });
    return wrong;
  }

  /** @param {{most: number, isFate: boolean}} die @param {number} index */
  #control({ most, isFate }, index) {
    const word = this.#words[index] ?? "";
    const enter = (/** @type {string} */ text) => this.#enter(index, text);
    if (!isFate) return input(word, enter, { inputmode: "numeric", placeholder: `1 to ${most}` });
    // A phone's number pad has no signs.
    const chosen = FACE.test(word) ? `${faceOf(word)}`.replace(/^1$/, "+") : "";
    return select(["", ...FATE_FACES].map((face) => [face, face]), chosen, enter);
  }

  /** @param {Preview | undefined} preview @param {boolean} fresh */
  view(preview, fresh) {
    const dice = diceIn(preview);
    const typeRow = (/** @type {string} */ text) => ([this.#row, this.#words] = [text, wordsIn(text)]);
    return fieldset("Real dice",
      h(".fields", null,
        dice.length <= MOST_NAMED &&
          dice.map((die, index) => labelled(die.name, this.#control(die, index))),
        labelled("Faces of real dice, in order",
          input(this.#row, typeRow, { placeholder: `Or all in a row: ${dice[0]?.isFate ? "+ - 0 +" : "57 12 9"}` }),
          "wide",
        ),
        flaw(this.#flaw(preview, fresh)),
      ),
    );
  }
}

/**
 * The faces that were entered for an old command. It reads as empty until they are changed.
 * @param {Spec} spec
 * @param {() => {id: string, faces: string[]} | undefined} chosen
 * @returns {Field}
 */
export function enteredFacesField({ title }, chosen) {
  /** @type {{id?: string, text: string} | undefined} */
  let typed;
  const was = () => chosen()?.faces.join(" ") ?? "";
  const text = () => (typed && typed.id === chosen()?.id ? typed.text : was());
  return {
    read() {
      const words = wordsIn(text());
      // What is no number is sent as it is, for the preview to refuse.
      const faces = words.map((word) => (FACE.test(word) ? faceOf(word) : word));
      return words.length === 0 || words.join(" ") === was() ? undefined : faces;
    },
    view: () =>
      labelled(title,
        input(text(), (text) => (typed = { id: chosen()?.id, text })),
      ),
  };
}

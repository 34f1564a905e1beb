/** Override, Propose and Correct, whose forms hold the form of the command that they wrap. */
/** @import {Json} from "../table/types.js" */
/** @import {Field, Layout, Spec} from "./types.js" */
import { lookUp } from "../pack-support/registry.js";
import { own } from "../table/names.js";
import { commandPicker, pickedIn } from "../timeline/picker.js";
import { h } from "../ui/dom.js";
import { folded } from "../ui/widgets.js";
import { spaced } from "../ui/words.js";
import { Arguments, cleared } from "./arguments.js";
import { fieldset } from "./collection-fields.js";
import { LAYOUTS } from "./layouts.js";
import { enteredFacesField } from "./real-dice.js";

/**
 * @param {Spec} spec
 * @param {() => {id: string, type: string, args: Json} | undefined} wrapped what is chosen now
 * @param {(type: string) => Layout} layoutFor
 * @returns {Field}
 */
function wrappedField({ table }, wrapped, layoutFor) {
  /** @type {{id: string, type: string, args: Json, form: Arguments} | undefined} */
  let inside;
  const current = () => {
    const now = wrapped();
    if (now?.id !== inside?.id) {
      inside = now && {
        ...now,
        form: new Arguments(
          table,
          table.argumentsOf(now.type, now.args),
          layoutFor(now.type),
          now.args,
        ),
      };
    }
    return inside;
  };
  return {
    pending: () => Boolean(current()?.form.pending()),
    read() {
      const { args, form } = current() ?? {};
      // A correction is merged over the old arguments, so one that was emptied has to say so.
      const emptied = Object.keys(args ?? {}).map((name) => [
        name,
        cleared(form?.schemaOf(name) ?? {}),
      ]);
      return form && { ...Object.fromEntries(emptied), ...form.read() };
    },
    view() {
      const { type, form, id } = current() ?? {};
      if (!type || !form) return null;
      const rare = form.view(true);
      return [
        h("div.wide", { key: id },
          fieldset(
            spaced(type),
            h(".fields", null, form.view()),
            rare.length > 0 && folded("More options", h(".fields", null, rare)),
          ),
        ),
      ];
    },
  };
}

/**
 * None is bound by who can act now, so its pickers offer everyone.
 * @param {string} type
 * @returns {Layout}
 */
function unbound(type) {
  return { ...layoutOf(type), legal: undefined, edits: undefined };
}

/**
 * The arguments of the command that another field names.
 * @param {Spec} spec
 * @param {string} namedBy
 * @returns {Field}
 */
function chosenCommandField(spec, namedBy) {
  const first = spec.peek(namedBy);
  const wrapped = () => {
    const type = spec.peek(namedBy);
    return type && { id: type, type, args: (type === first && spec.initial) || {} };
  };
  return wrappedField(spec, wrapped, unbound);
}

/** @type {Record<string, Layout>} */
const WRAPPERS = {
  Override: {
    first: ["type", "args", "verdict", "reason"],
    titles: { type: "Command", verdict: "Rule its first check a" },
    choices: {
      type: ({ commands }) =>
        commands
          .filter(({ type, game }) => game && type !== "Override" && !layoutOf(type).open)
          .map(({ type }) => [type, spaced(type)]),
    },
    fields: { args: (spec) => chosenCommandField(spec, "type") },
  },
  Propose: {
    first: ["command", "args"],
    choices: {
      command: ({ commands }) =>
        commands
          .filter(({ type, agreed }) => agreed && !layoutOf(type).open)
          .map(({ type }) => [type, spaced(type)]),
    },
    fields: { args: (spec) => chosenCommandField(spec, "command") },
  },
  Correct: {
    first: ["command", "drop", "faces", "args"],
    titles: { drop: "Drop it altogether", faces: "Faces of the real dice, in order" },
    when: {
      args: (peek) => !peek("drop"),
      faces: (peek) => !peek("drop") && Boolean(pickedIn(peek)?.faces.length),
    },
    fields: {
      command: commandPicker,
      member: ({ peek }) => ({ read: () => pickedIn(peek)?.member, view: () => null }),
      args: (spec) => wrappedField(spec, () => pickedIn(spec.peek), unbound),
      faces: (spec) => enteredFacesField(spec, () => pickedIn(spec.peek)),
    },
  },
};

/** @param {string} type @returns {Layout} */
export function layoutOf(type) {
  const layout = own(LAYOUTS, type) ?? own(WRAPPERS, type) ?? lookUp("forms", type);
  return { verb: spaced(type), ...layout };
}

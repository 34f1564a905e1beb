/** The picker of a cast's targets, which follows the aim of the chosen spell. */
/** @import {Field, Spec} from "/console/pack.js" */
import { flaw, hint, innerField, own, setField } from "/console/pack.js";

/** @param {Spec} spec @returns {Field} */
export function targetsField(spec) {
  const several = setField(spec);
  const [one, ally] = ["Target", "Ally"].map((title) =>
    innerField(spec, spec.schema.items, title, spec.initial?.[0], false),
  );
  const aimed = () => {
    const { aim = "many", max_targets: limit } = own(spec.table.state.spells, spec.peek("spell")) ?? {};
    const most = limit ?? (aim === "many" ? Infinity : 1);
    // A cast that is being corrected keeps all the targets that it had.
    const single = most === 1 && !(spec.initial?.length > 1) && (aim === "ally" ? ally : one);
    return { most, single };
  };
  return {
    read() {
      const { single } = aimed();
      return single ? single.read() && [single.read()] : several.read();
    },
    view() {
      const { most, single } = aimed();
      if (single) return single.view();
      const limit = `It reaches ${most} at most.`;
      // The GM may still override the limit.
      const over = several.read()?.length > most && !spec.table.isGm;
      return [several.view(), over ? flaw(limit) : most < Infinity && hint(limit)];
    },
  };
}

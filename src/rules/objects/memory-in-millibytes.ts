import { defineRule, HOLE, partsOf, pattern } from "../api.js";
import { replaceLiteral } from "../shared/field-edits.js";
import { fieldLabel } from "../shared/wording.js";

const COUNTED_IN_BYTES = /^((requests|limits)\.)?(memory|storage|ephemeral-storage)$|^sizeLimit$/;
// The server itself writes `1.1Gi` as `1181116006400m`, and people copy that.
const FEW_THOUSANDTHS = new RegExp(`^([1-9]\\d{0,5}|${HOLE})m$`, "u");

export default defineRule({
  id: "memory-in-millibytes",
  summary: 'In an amount of memory or storage, "m" means thousandths of a byte',
  level: "error",
  fixable: true,
  check({ cluster, report }) {
    for (const { object, field } of partsOf(cluster, "quantity")) {
      if (!COUNTED_IN_BYTES.test(String(field.name)) || !FEW_THOUSANDTHS.test(pattern(field.value))) continue;
      // A ratio has no unit, and "1500m" is 1.5.
      if (field.parent?.name === "maxLimitRequestRatio") continue;
      report({
        at: field,
        message: `${fieldLabel(object, field)} of ${object} is ${field}, which counts thousandths of a byte`,
        help: 'write "Mi" for mebibytes, or "M" for megabytes',
        fix: replaceLiteral(field, `${field.text}`.replace(/m$/, "Mi"), { title: "Count in mebibytes", safe: false }),
      });
    }
  },
});

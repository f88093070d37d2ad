import { amountOf } from "../../kubernetes/api/quantity.js";
import { defineRule, partsOf } from "../api.js";
import { replaceLiteral } from "../shared/field-edits.js";
import { fieldLabel } from "../shared/wording.js";

/** `2GB` is `2G`, and `512 MiB` and `512mi` are `512Mi`. */
function meantBy(text: string): string | undefined {
  const [, number, unit = "", binary] = /^([\d.]+) ?([kmgtp])(i)?b?$/i.exec(text) ?? [];
  // `500 m` may be meant as written.
  if (number === undefined || text.endsWith("m")) return undefined;
  return number + (binary ? `${unit.toUpperCase()}i` : unit.toUpperCase().replace("K", "k"));
}

export default defineRule({
  id: "invalid-quantity",
  summary: "An amount of CPU, memory or storage must be a Kubernetes quantity",
  level: "error",
  fixable: true,
  check({ cluster, report }) {
    for (const { object, field } of partsOf(cluster, "quantity")) {
      const { text } = field;
      if (text === undefined) continue;
      const amount = amountOf(text);
      // A bare suffix, as a template leaves it, is read as zero.
      if (amount === undefined ? /^([numkMGTPE]|[KMGTPE]i)$/.test(text) : amount >= 0n) continue;
      const meant = field.marks?.sensitive ? undefined : meantBy(text);
      report({
        at: field,
        message: `${fieldLabel(object, field)} of ${object} is ${field}, which is ${amount === undefined ? "not a quantity" : "negative"}`,
        help: meant ? `write "${meant}"` : "write a number, alone or with one of m, k, M, G, T, Ki, Mi, Gi and Ti",
        fix: meant ? replaceLiteral(field, meant, { title: `Write "${meant}"`, safe: true }) : undefined,
      });
    }
  },
});

import { canonicalQuantity } from "../../kubernetes/api/quantity.js";
import { DROPPED_WHEN_ZERO } from "../../kubernetes/api/server-defaults.js";
import { defineTerraformRule, type Field, partsOf, type Report, type TerraformObject } from "../api.js";
import { replaceLiteral } from "../shared/field-edits.js";
import { fieldLabel } from "../shared/wording.js";

const COMPUTED_BY_DEFAULT = ["metadata.labels", "metadata.annotations"];
const INCONSISTENT = 'so the apply ends in "inconsistent result"';

/** Whether `computed_fields` may leave a field to the server. */
function mayBeComputed(object: TerraformObject, field: Field): boolean {
  const listed = object.argument("computed_fields");
  const paths = listed.isAbsent ? COMPUTED_BY_DEFAULT : listed.items().map(({ text }) => text);
  const own = `${field.path.join(".")}.`;
  return (
    !listed.isComplete || paths.some((path) => !path || own.startsWith(`${path.replace(/\["?(.*?)"?\]/g, ".$1")}.`))
  );
}

export default defineTerraformRule({
  id: "manifest-drift",
  summary: "kubernetes_manifest fails when the API server stores a value in another form than it was written",
  level: "error",
  fixable: true,
  check({ cluster, report }) {
    if (!cluster.all.some(({ origin, isBuiltIn }) => origin.demandsExactCopy && isBuiltIn)) return;
    function rewritten(object: TerraformObject, finding: Report & { at: Field }): void {
      if (object.origin.demandsExactCopy && object.isBuiltIn && !mayBeComputed(object, finding.at)) report(finding);
    }
    function dropped(object: TerraformObject, at: Field, what: string): void {
      rewritten(object, {
        at,
        message: `the server does not keep ${what} ${fieldLabel(object, at)} of ${object}, ${INCONSISTENT}`,
        help: "leave the field out, or make it null",
      });
    }

    for (const { object, field } of partsOf(cluster, "quantity")) {
      const stored = field.text === undefined || field.marks?.sensitive ? undefined : canonicalQuantity(field.text);
      if (stored === undefined || stored === field.text) continue;
      rewritten(object, {
        at: field,
        message: `the server stores ${field} in ${object} as "${stored}", ${INCONSISTENT}`,
        help: `write "${stored}"`,
        fix: replaceLiteral(field, stored, { title: `Write "${stored}"`, safe: true }),
      });
    }
    for (const { object, field } of partsOf(cluster, "list", "map")) {
      const { value } = field;
      // Nulls make a map empty to us, but not to the provider. One side of a choice may never be taken.
      const isEmpty = field.isEmpty && (value.kind !== "object" || value.entries.size === 0) && !value.when;
      if (isEmpty && field.name !== "stringData") dropped(object, field, "the empty");
    }
    for (const [type, names] of Object.entries(DROPPED_WHEN_ZERO)) {
      for (const { object, field, schema } of partsOf(cluster, type)) {
        for (const name of names) {
          const zero = { string: "", boolean: "false", integer: "0" }[schema.fields?.get(name)?.type as string];
          // Types of several groups share a name, and not their fields.
          if (zero !== undefined && field.get(name).text === zero)
            dropped(object, field.get(name), `${field.get(name)} in`);
        }
      }
    }
    for (const secret of cluster.objects("Secret")) {
      const text = secret.get("stringData");
      if (text.value.kind !== "object") continue;
      rewritten(secret, {
        at: text.key,
        message: `the server moves the stringData of ${secret} into data, ${INCONSISTENT}`,
        help: 'use data with base64encode, add "stringData" to computed_fields, or use kubernetes_secret_v1',
      });
    }
  },
});

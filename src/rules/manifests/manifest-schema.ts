import { NEWEST_KUBERNETES } from "../../kubernetes/api/kinds.js";
import { withDefaults } from "../../kubernetes/custom/defaults.js";
import { definedSchema } from "../../kubernetes/custom/definitions.js";
import { operatorOf, OPERATORS } from "../../kubernetes/custom/operators.js";
import { shippedKinds, shippedSchema, staysRefused } from "../../kubernetes/custom/shipped.js";
import { brokenRules } from "../../kubernetes/custom/validation-rules.js";
import { builtInSchema, withoutInnerSchemas } from "../../kubernetes/schema/built-in.js";
import { checkManifest, type SchemaFault } from "../../kubernetes/schema/check.js";
import { mayBeNewer } from "../../kubernetes/schema/newer.js";
import type { Schema } from "../../kubernetes/schema/schema.js";
import {
  defineRule,
  definitionFor,
  type KubeObject,
  type Report,
  type RuleContext,
  slipOf,
  type Versions,
} from "../api.js";
import { replaceLiteral } from "../shared/field-edits.js";
import { fieldLabel } from "../shared/wording.js";
import { wrongKind } from "../shared/wrong-kind.js";
import { fieldAt, schemaReport, unknownField } from "./schema-reports.js";

function builtInFaults(object: KubeObject, versions: Versions): Report[] {
  const { root, origin, apiVersion = "", kind } = object;
  const whole = builtInSchema(versions.isNewerThanData ? NEWEST_KUBERNETES : versions.kubernetes, apiVersion, kind);
  // A fault in a downloaded chart's definition is not shown, so its large schema is not decoded to look for one.
  const schema =
    whole && origin.hasStockSchema && kind === "CustomResourceDefinition" ? withoutInnerSchemas(whole) : whole;
  if (!schema) return [];
  // A newer release may also have made a field optional.
  const isInDoubt = (fault: SchemaFault): boolean =>
    fault.kind === "missing-field"
      ? versions.isNewerThanData
      : versions.mayBeNewerThanData && mayBeNewer(fault, schema, versions.isNewerThanData);
  return checkManifest(root.value, schema, { coerce: origin.convertsScalars })
    .filter((fault) => fault.path.join(".") !== "status" && !isInDoubt(fault))
    .map((fault) => schemaReport(object, fieldAt(root, fault), fault));
}

function definitionFaults(object: KubeObject, schema: Schema): Report[] {
  const stored = object.root.with(withDefaults(object.root.value, schema, object.origin.convertsScalars));
  const faults = checkManifest(stored.value, schema, { coerce: false });
  const reports = faults.map((fault) => schemaReport(object, fieldAt(stored, fault), fault));
  // The server runs a definition's own rules only on an object of the right shape.
  if (faults.some((fault) => fault.kind !== "unknown-field" || fault.nearest)) return reports;
  return [
    ...reports,
    ...brokenRules(stored, schema).map(({ rule: { rule, message }, subject, at, reads }) => ({
      at,
      because: reads,
      mistake: { name: rule },
      message: `${subject.parent ? `${fieldLabel(object, subject)} of ` : ""}${object} breaks a rule of its definition${message ? `: ${message.trim()}` : ""}`,
      help: `the API server refuses it unless this holds: ${rule.trim().replace(/\s+/g, " ")}`,
    })),
  ];
}

/** Our data may be older than the operator, so a field that it lacks is reported only if it looks like a slip. */
function shippedFaults(object: KubeObject): Report[] {
  const { root, origin, apiVersion = "", kind } = object;
  const schema = shippedSchema(apiVersion, kind);
  return (schema ? checkManifest(root.value, schema, { coerce: origin.convertsScalars }) : []).flatMap(
    (fault): Report | [] => {
      const at = fieldAt(root, fault);
      if (fault.kind === "not-in-enum")
        return staysRefused(apiVersion, kind, at.path, at.text ?? "")
          ? { ...schemaReport(object, at, fault), level: "warning" }
          : [];
      if (fault.kind !== "unknown-field") return schemaReport(object, at, fault);
      const meant = fault.nearest && slipOf(String(at.name), [fault.nearest]);
      return meant && !at.parent?.get(meant).isSet ? unknownField(object, at, meant, false) : [];
    },
  );
}

/** The other group of an operator that has a kind. Traefik's two groups are an old and a new name for one. */
function siblingWith(group: string, kind: string): string | undefined {
  const { id, groups = [] } = operatorOf(group) ?? {};
  const isOwn = id === "traefik" || shippedKinds(group).includes(kind);
  return isOwn ? undefined : groups.find((other) => shippedKinds(other).includes(kind));
}

function mistypedKind(object: KubeObject): Report | undefined {
  const { group = "", kind, apiVersion = "" } = object;
  const meantKind = shippedKinds(group).includes(kind) ? undefined : slipOf(kind, shippedKinds(group));
  const meantGroup = operatorOf(group)
    ? siblingWith(group, kind)
    : slipOf(
        group,
        OPERATORS.flatMap(({ groups }) => groups),
      );
  const [at, meant] = meantKind
    ? [object.get("kind"), meantKind]
    : [
        object.get("apiVersion"),
        meantGroup && shippedKinds(meantGroup).includes(kind) && apiVersion.replace(group, meantGroup),
      ];
  if (!meant) return undefined;
  return {
    at,
    message: `${apiVersion} has no kind ${kind}`,
    help: `write ${meant}`,
    fix: replaceLiteral(at, meant, { title: `Write ${meant}`, safe: false }),
  };
}

function faultsOf(object: KubeObject, { cluster, versions }: RuleContext<object>): (Report | undefined)[] {
  if (object.isBuiltIn)
    return [wrongKind(object.get("apiVersion"), object.get("kind"), versions), ...builtInFaults(object, versions)];
  if (!definitionFor(cluster, object)) return [mistypedKind(object), ...shippedFaults(object)];
  const schema = definedSchema(cluster, object);
  return schema ? definitionFaults(object, schema) : [];
}

export default defineRule({
  id: "manifest-schema",
  summary: "A manifest must fit the schema of its kind",
  level: "error",
  fixable: true,
  exactness: "schema",
  check(context) {
    for (const object of context.cluster.objects()) {
      if (object.schema || object.origin.isStock || object.apiVersion === undefined) continue;
      for (const fault of faultsOf(object, context)) if (fault) context.report(fault);
    }
  },
});

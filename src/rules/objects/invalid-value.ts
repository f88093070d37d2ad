import { partialWritesIn } from "../../kubernetes/links/partial-writes.js";
import { allParts, isEmptyBlock, type Part } from "../../kubernetes/model/parts.js";
import { mayBeNewValue } from "../../kubernetes/schema/newer.js";
import { among, type Constraint, matching } from "../../kubernetes/validation/constraints.js";
import { ALSO_REQUIRED, KEY_CONSTRAINTS, VALUE_CONSTRAINTS } from "../../kubernetes/validation/values.js";
import {
  type Cluster,
  defineRule,
  type Field,
  isBlank,
  missing,
  type Report,
  string,
  type TerraformContext,
  type Versions,
  wrongValue,
} from "../api.js";
import { keyAlone } from "../shared/key-place.js";
import { fieldLabel } from "../shared/wording.js";
import { wrongKind } from "../shared/wrong-kind.js";

type Reporter = (report: Report) => void;

const BASE64 = matching("base64 text", /^[A-Za-z0-9+/\r\n]*(=[\r\n]*){0,2}$/);
const ENCODED_MAPS = new Map([
  ["Secret", "data"],
  ["ConfigMap", "binaryData"],
]);

const SENT_IF_POSITIVE = new Set(["startingDeadlineSeconds", "minReplicas", "targetCPUUtilizationPercentage"]);

/** The provider often takes a zero for no value, and in a few fields a negative number too. */
function isLeftOut(name: string, { number, path }: Field): boolean {
  // It sends the policies of an autoscaler as they are.
  if (path.includes("policies")) return false;
  return number === 0 || (number !== undefined && number < 0 && SENT_IF_POSITIVE.has(name));
}

function wrongValues({ object, field, schema }: Part, versions: Versions, report: Reporter): void {
  const { origin } = object;
  const constraints = VALUE_CONSTRAINTS[schema.name ?? ""];
  for (const name of field.value.kind === "object" ? field.value.entries.keys() : []) {
    const type = schema.fields?.get(name);
    const allowed = (type?.members ?? type)?.allowed;
    if (!allowed && !(type && constraints?.[name])) continue;
    const member = field.get(name);
    if (member.isAbsent) continue;
    for (const at of type?.type === "list" ? member.items() : [member]) {
      if (allowed?.includes(at.text ?? "")) continue;
      const mayBeNew = allowed && versions.mayBeNewerThanData && mayBeNewValue(at.text ?? "", allowed);
      // An empty text is the same as none.
      if (at.text === "" || mayBeNew || (origin.rebuildsObject && isLeftOut(name, at))) continue;
      // Unless the provider converts them, digits in quotes are sent as a name.
      const isQuotedNumber =
        !origin.convertsScalars &&
        type?.type === "int-or-string" &&
        at.value.kind === "string" &&
        at.number !== undefined;
      const constraint = allowed ? among(...allowed.map(String)) : constraints?.[name];
      const words = isQuotedNumber ? "written without quotes" : constraint?.(at);
      if (words)
        report({
          at,
          mistake: wrongValue(at),
          message: `${fieldLabel(object, at)} of ${object} cannot be ${at}`,
          help: `it must be ${words}`,
        });
    }
  }
}

function wrongKeys({ object, field, schema }: Part, report: Reporter): void {
  const constraints = KEY_CONSTRAINTS[schema.name ?? ""];
  if (!constraints) return;
  for (const [name, constraint] of Object.entries<Constraint>(constraints)) {
    const map = field.get(name);
    for (const [key, member] of map.entries()) {
      const words = constraint(map.with(string(key)));
      if (words)
        report({
          at: keyAlone(member),
          mistake: { name: "key" },
          message: `${fieldLabel(object, map)} of ${object} cannot have the key ${member.quotedName}`,
          help: `it must be ${words}`,
        });
    }
  }
}

function plainTexts({ object, field, schema }: Part, report: Reporter): void {
  const encoded = ENCODED_MAPS.get(schema.name ?? "");
  if (!encoded) return;
  const isPlain = (value: Field): boolean =>
    BASE64(value) !== undefined || (value.text ?? "").replace(/[\r\n]/g, "").length % 4 !== 0;
  for (const [, at] of field.get(encoded).entries()) {
    if (!isPlain(at)) continue;
    report({
      at,
      message: `${at.quotedName} in ${fieldLabel(object, field.get(encoded))} of ${object} is not base64`,
      help: "wrap it in base64encode",
    });
  }
}

function blanks(part: Part, report: Reporter): void {
  const { object, field, schema } = part;
  const { name: type = "", required = [] } = schema;
  for (const name of [...required, ...(ALSO_REQUIRED[type] ?? [])]) {
    const at = field.get(name);
    if (!isBlank(at) || isEmptyBlock(part)) continue;
    report({
      at,
      mistake: missing(at),
      message: `${object} needs a value for ${fieldLabel(object, at)}`,
      help: `set ${object.spell(at)}`,
    });
  }
}

/** Kubernetes 1.34 began to refuse it. The provider's `api_version` is optional, so it is easily left out. */
function* targetsWithoutGroup(cluster: Cluster, versions: Versions): Generator<Report> {
  for (const autoscaler of versions.kubernetesFrom("1.34") ? cluster.objects("HorizontalPodAutoscaler") : []) {
    const target = autoscaler.get("spec", "scaleTargetRef");
    const [at, kind] = [target.get("apiVersion"), target.get("kind")];
    if (!/^(Deployment|StatefulSet|ReplicaSet)$/.test(kind.text ?? "") || !/^[^/]*$/.test(at.or("").text ?? "/"))
      continue;
    yield {
      at,
      because: [kind],
      level: versions.givenKubernetes ? "error" : "warning",
      message: `the target of ${autoscaler} has no API group, which Kubernetes 1.34 and later refuse`,
      help: `set ${autoscaler.spell(at)} to "apps/v1"`,
    };
  }
}

/** The object that a resource such as `kubernetes_labels` writes to. */
function wrongTargets({ cluster, versions }: TerraformContext): Report[] {
  return partialWritesIn(cluster).flatMap(({ body, isBuiltIn }) =>
    isBuiltIn ? (wrongKind(body.get("api_version"), body.get("kind"), versions) ?? []) : [],
  );
}

export default defineRule({
  id: "invalid-value",
  summary: "A field must have a value that the API server accepts",
  level: "error",
  exactness: "any field",
  check({ cluster, terraform, versions, report }) {
    [...targetsWithoutGroup(cluster, versions), ...(terraform ? wrongTargets(terraform) : [])].forEach(report);
    for (const part of allParts(cluster)) {
      if (!part.schema.name) continue;
      wrongValues(part, versions, report);
      wrongKeys(part, report);
      plainTexts(part, report);
      blanks(part, report);
    }
  },
});

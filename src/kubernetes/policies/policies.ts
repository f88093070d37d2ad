import type { Range } from "../../files/source.js";
import { groupBy } from "../../support/group-by.js";
import { didYouMean, nearest, slipOf } from "../../support/nearest.js";
import { NEWEST_KUBERNETES } from "../api/kinds.js";
import { compile, type Program } from "../cel/program.js";
import type { Cluster } from "../model/cluster.js";
import type { Field } from "../model/field.js";
import { perCluster } from "../model/per-cluster.js";
import { builtInSchema } from "../schema/built-in.js";
import { checkManifest } from "../schema/check.js";
import { mayBeNewer } from "../schema/newer.js";
import type { FiledDocuments } from "../sources/filed.js";

const POLICY = "ValidatingAdmissionPolicy";
const BINDING = "ValidatingAdmissionPolicyBinding";
const POLICY_VARIABLES = ["object", "oldObject", "request", "params", "namespaceObject", "authorizer", "variables"];

/** A ValidatingAdmissionPolicy, from the config's `policies` or from the configuration itself. */
export interface Policy {
  readonly name: string;
  readonly root: Field;
  /** Empty for a policy from a file that holds for all that it matches. */
  readonly bindings: readonly Field[];
  /** For one that the configuration installs: the cluster that it goes to. */
  readonly world: string | undefined;
}

interface Problem {
  readonly at: Range;
  readonly message: string;
}

export interface Policies {
  readonly all: readonly Policy[];
  /** Why a file or a policy of the config's `policies` cannot be used. */
  readonly problems: readonly Problem[];
}

/** Nothing if the expression's text is not known. */
export function programOf({ text }: Field): Program | undefined {
  return text === undefined ? undefined : compile(text, POLICY_VARIABLES);
}

export function expressionsOf(policy: Field): Field[] {
  return ["matchConditions", "variables", "validations"]
    .flatMap((list) => policy.get("spec", list).items())
    .flatMap((item) => [item.get("expression"), item.get("messageExpression")])
    .filter(({ isEmpty }) => !isEmpty);
}

/** Why Kubernetes would refuse an expression of a policy. */
export function compileMistake(expression: Field, policy: Field): string | undefined {
  const variables = policy.get("spec", "variables");
  const declared = variables.items().map((variable) => variable.get("name").text ?? "");
  const program = programOf(expression);
  if (program?.names.has("params") && policy.get("spec", "paramKind").isAbsent)
    return 'it reads "params", and the policy has no paramKind';
  const used = [...(program?.names ?? [])].flatMap((path) => {
    const [start, name] = path.split(".");
    return start === "variables" && name !== undefined ? [name] : [];
  });
  const missing =
    variables.isComplete && !declared.includes("") ? used.find((name) => !declared.includes(name)) : undefined;
  return program?.mistake ?? (missing && `there is no variable "${missing}"${didYouMean(missing, declared)}`);
}

function shapeProblems(document: Field, kind: string): Problem[] {
  const schema = builtInSchema(NEWEST_KUBERNETES, "admissionregistration.k8s.io/v1", kind);
  const faults = (
    schema ? checkManifest(document.value, schema, { coerce: false }).filter((fault) => !mayBeNewer(fault, schema)) : []
  ).map(({ kind: fault, path, value, ...rest }) => {
    const meant = "nearest" in rest && rest.nearest ? `; did you mean "${rest.nearest}"?` : "";
    const words =
      fault === "unknown-field"
        ? `is not a field${meant}`
        : fault === "missing-field"
          ? "is missing"
          : "has a wrong value";
    return { at: value.key ?? value.at ?? document.range, message: `${path.join(".")} ${words}` };
  });
  const needed = kind === POLICY ? ["metadata.name", "spec.matchConstraints.resourceRules"] : ["spec.policyName"];
  const lacking = needed.filter((path) => document.get(...path.split(".")).isEmpty);
  return faults.length > 0
    ? faults
    : lacking.map((path) => ({ at: document.get("kind").range, message: `${path} is missing` }));
}

function problemsOf(document: Field, names: readonly string[]): Problem[] {
  const kind = document.get("kind").text ?? "";
  const meantKind = slipOf(kind, [POLICY, BINDING]);
  if (meantKind)
    return [{ at: document.get("kind").range, message: `there is no kind "${kind}"; did you mean "${meantKind}"?` }];
  if (kind !== POLICY && kind !== BINDING) return [];
  const bound = document.get("spec", "policyName");
  const problems = [
    ...shapeProblems(document, kind),
    ...expressionsOf(document).flatMap((expression) => {
      const mistake = compileMistake(expression, document);
      return mistake ? [{ at: expression.range, message: `the expression does not compile: ${mistake}` }] : [];
    }),
    ...(bound.text && !names.includes(bound.text) && nearest(bound.text, names)
      ? [{ at: bound.range, message: `there is no policy ${bound}${didYouMean(bound.text, names)}` }]
      : []),
  ];
  return problems.map(({ at, message }) => ({
    at,
    message: `${kind} ${document.get("metadata", "name")} is not used: ${message}`,
  }));
}

/** Every root of a run has the same ones. */
const filedPolicies = new WeakMap<FiledDocuments, Policies>();

function fromFiles(filed: FiledDocuments): Policies {
  const ofKind = (kind: string): Field[] => filed.documents.filter((document) => document.get("kind").text === kind);
  const nameOf = (document: Field): string => document.get("metadata", "name").text ?? "";
  const names = ofKind(POLICY).map(nameOf);
  const problems = new Map(filed.documents.map((document) => [document, problemsOf(document, names)]));
  const bindings = groupBy(ofKind(BINDING), (binding) => binding.get("spec", "policyName").text);
  const all = ofKind(POLICY)
    .map((root) => ({ name: nameOf(root), root, bindings: bindings.get(nameOf(root)) ?? [], world: undefined }))
    .filter((policy) => [policy.root, ...policy.bindings].every((document) => problems.get(document)?.length === 0));
  return { all, problems: [...filed.problems, ...[...problems.values()].flat()] };
}

/** One that the configuration installs does nothing until it is bound. */
function installedPolicies(cluster: Cluster): Policy[] {
  return [...cluster.objects(POLICY)].flatMap(({ name, root, world }) => {
    const bindings = [...cluster.objects(BINDING)]
      .filter((binding) => binding.world === world && binding.get("spec", "policyName").compare(name) === "same")
      .map((binding) => binding.root);
    return name.text && bindings.length > 0 ? [{ name: name.text, root, bindings, world }] : [];
  });
}

export const policiesIn = perCluster((cluster): Policies => {
  const filed = cluster.filed("policies");
  const own = filedPolicies.get(filed) ?? fromFiles(filed);
  filedPolicies.set(filed, own);
  return { all: [...own.all, ...installedPolicies(cluster)], problems: own.problems };
});

/** A policy is named by this and its name: in findings, in the config and in comments. */
export const POLICY_PREFIX = "policy/";

import { decidingField, type Outcome, Stop } from "../cel/evaluation.js";
import type { Scope } from "../cel/interpret.js";
import { evaluateProgram } from "../cel/program.js";
import type { Cluster } from "../model/cluster.js";
import type { Field } from "../model/field.js";
import { perCluster } from "../model/per-cluster.js";
import { certainlyMatches } from "./matching.js";
import { afterMutations } from "./mutations.js";
import { parametersOf, stopWithout } from "./parameters.js";
import { policiesIn, type Policy, programOf } from "./policies.js";
import { scopeOf } from "./scope.js";
import { type Subject, subjectsIn } from "./subjects.js";

/** A validation that an object certainly fails. */
export interface Violation {
  readonly validation: Field;
  readonly message: string;
  readonly at: Field;
  readonly reads: readonly Field[];
}

/** An expression that gave neither true nor false, where that leaves the verdict open. */
export interface OpenExpression {
  readonly expression: Field;
  readonly stop: Stop;
}

export interface PolicyVerdict {
  readonly policy: Policy;
  readonly binding: Field | undefined;
  readonly subject: Subject;
  readonly violations: readonly Violation[];
  readonly open: readonly OpenExpression[];
}

type Judgement = Pick<PolicyVerdict, "violations" | "open">;

/** A validation or a match condition, with what its expression gave. */
interface Result extends Outcome {
  readonly item: Field;
}

function evaluated(expression: Field, scope: Scope): Outcome {
  const program = programOf(expression);
  return program ? evaluateProgram(program, scope) : { stop: new Stop("unknown"), reads: [] };
}

function resultOf(item: Field, scope: Scope): Result {
  const outcome = evaluated(item.get("expression"), scope);
  if (outcome.stop || typeof outcome.value === "boolean") return { item, ...outcome };
  const stop = new Stop("unavailable", "it gives neither true nor false", "make it a condition");
  return { item, stop, reads: outcome.reads };
}

function messageOf(validation: Field, scope: Scope): string {
  const { value, reads } = evaluated(validation.get("messageExpression"), scope);
  const isShown = typeof value === "string" && value.trim() !== "" && !reads.some(({ marks }) => marks?.sensitive);
  const text = isShown
    ? value
    : (validation.get("message").text ?? `failed expression: ${validation.get("expression").text}`);
  return text.trim().replace(/\s+/g, " ");
}

function isError({ stop }: Result): boolean {
  return stop?.kind === "error";
}

function openAmong(results: readonly Result[]): OpenExpression[] {
  return results.flatMap(({ item, stop }) =>
    stop && stop.kind !== "error" ? [{ expression: item.get("expression"), stop }] : [],
  );
}

function judge({ root }: Policy, object: Field, scope: Scope): Judgement {
  const results = (list: Field): Result[] => list.items().map((item) => resultOf(item, scope));
  const list = root.get("spec", "matchConditions");
  const conditions = results(list);
  if (conditions.some(({ value }) => value === false)) return { violations: [], open: [] };
  // An expression that ends in an error counts as failed, unless the policy says otherwise.
  const failsOnError = root.get("spec", "failurePolicy").or("Fail").text === "Fail";
  const outcomes = conditions.some(isError) ? conditions.filter(isError) : results(root.get("spec", "validations"));
  const failed = outcomes.filter((result) => result.value === false || (failsOnError && isError(result)));
  const open = openAmong(outcomes);
  const openConditions = list.isComplete ? openAmong(conditions) : [{ expression: list, stop: new Stop("unknown") }];
  // An object that passes does so whether or not the conditions hold.
  if (openConditions.length > 0)
    return { violations: [], open: failed.length + open.length > 0 ? [...openConditions, ...open] : [] };
  const violations = failed.map((result) => ({
    validation: result.item,
    message: messageOf(result.item, scope) + (result.stop ? ` (${result.stop.cause})` : ""),
    at: decidingField(result, object),
    reads: [...conditions, result].flatMap(({ reads }) => reads),
  }));
  return { violations, open };
}

/** What the API server would say of a subject under one binding of a policy; nothing if the policy may not match it. */
export function verdictOn(
  cluster: Cluster,
  policy: Policy,
  binding: Field | undefined,
  written: Subject,
): PolicyVerdict | undefined {
  const constraints = policy.root.get("spec", "matchConstraints");
  const subject = afterMutations(cluster, written);
  const isMatched =
    (policy.world ?? subject.source.world) === subject.source.world &&
    !constraints.get("resourceRules").isEmpty &&
    certainlyMatches(cluster, constraints, subject) &&
    (!binding || certainlyMatches(cluster, binding.get("spec", "matchResources"), subject));
  if (!isMatched) return undefined;
  const judgements = parametersOf(cluster, policy, binding, subject).map((parameters): Judgement => {
    const { violations, open } = judge(policy, subject.object(), scopeOf(cluster, policy, subject, parameters));
    // Without its parameters, such a binding lets everything pass.
    const maySkip =
      (parameters === "missing" || parameters === "unknown") &&
      binding?.get("spec", "paramRef", "parameterNotFoundAction").text === "Allow";
    if (!maySkip) return { violations, open };
    const stop = stopWithout(parameters);
    return {
      violations: [],
      open: [...open, ...violations.map(({ validation }) => ({ expression: validation.get("expression"), stop }))],
    };
  });
  return {
    policy,
    binding,
    subject,
    violations: judgements.flatMap(({ violations }) => violations),
    open: judgements.flatMap(({ open }) => open),
  };
}

/** Every verdict of a root that is not a plain pass. */
export const verdictsIn = perCluster((cluster): readonly PolicyVerdict[] =>
  policiesIn(cluster).all.flatMap((policy) =>
    (policy.bindings.length > 0 ? policy.bindings : [undefined]).flatMap((binding) =>
      subjectsIn(cluster).flatMap((subject) => {
        const verdict = verdictOn(cluster, policy, binding, subject);
        return verdict && verdict.violations.length + verdict.open.length > 0 ? [verdict] : [];
      }),
    ),
  ),
);

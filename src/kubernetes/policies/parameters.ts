import { Stop } from "../cel/evaluation.js";
import type { Cluster } from "../model/cluster.js";
import type { Field } from "../model/field.js";
import { certainlySelects } from "./matching.js";
import type { Policy } from "./policies.js";
import { type Subject, subjectsIn } from "./subjects.js";

/** What a policy reads as `params`: an object; `none`, which is null; or why we have no such object. */
export type Parameters = Field | "none" | "missing" | "unknown";

export function stopWithout(parameters: "missing" | "unknown"): Stop {
  if (parameters === "unknown") return new Stop("unknown");
  return new Stop(
    "unavailable",
    "its parameters are neither in the policy files nor made by this configuration",
    'put their object, and a binding whose paramRef names it, into the files under "policies" in the config',
  );
}

/** The parameters that a binding names: in the files of the policies, or among the configuration's objects. */
export function parametersOf(
  cluster: Cluster,
  { root }: Policy,
  binding: Field | undefined,
  { source }: Subject,
): Parameters[] {
  const [kind, reference] = [root.get("spec", "paramKind", "kind"), binding?.get("spec", "paramRef")];
  if (kind.isAbsent || reference?.isAbsent) return ["none"];
  if (!reference) return ["missing"];
  if (kind.text === undefined) return ["unknown"];
  const [name, selector] = [reference.get("name"), reference.get("selector")];
  const namespace = reference.get("namespace").isEmpty ? source.namespace : reference.get("namespace");
  const candidates = [
    ...cluster.filed("policies").documents,
    ...subjectsIn(cluster)
      .filter((other) => other.kind === kind.text && other.source.world === source.world)
      .map((other) => other.object()),
  ].filter((candidate) => candidate.get("kind").text === kind.text);
  const matches = candidates.map((candidate) => {
    const own = candidate.get("metadata", "namespace");
    const isSelected = name.isEmpty && !selector.isAbsent && certainlySelects(selector, () => candidate);
    const byName = name.isEmpty ? (isSelected ? "same" : "different") : name.compare(candidate.get("metadata", "name"));
    return { candidate, comparisons: [byName, own.isAbsent ? "same" : own.compare(namespace)] };
  });
  const found = matches.filter(({ comparisons }) => comparisons.every((one) => one === "same"));
  if (found.length > 0) return found.map(({ candidate }) => candidate);
  return [matches.some(({ comparisons }) => !comparisons.includes("different")) ? "unknown" : "missing"];
}

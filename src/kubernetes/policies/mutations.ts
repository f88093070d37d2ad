import { type FieldPath, mutatedPaths } from "../cel/mutated-paths.js";
import { type Pods, podsFrom } from "../links/pods.js";
import type { Cluster } from "../model/cluster.js";
import type { Field } from "../model/field.js";
import type { KubeObject } from "../model/object.js";
import { perCluster } from "../model/per-cluster.js";
import { unknownAt } from "../typed/collections.js";
import { mayMatch } from "./matching.js";
import { once, RELEASE_GROUP, type Subject, subjectOf } from "./subjects.js";

const POLICY = "MutatingAdmissionPolicy";

/** A MutatingAdmissionPolicy under one of its bindings. */
interface Mutation {
  /** An object is changed only if all of these match it. */
  readonly matches: readonly Field[];
  readonly paths: readonly FieldPath[];
  /** For one that the configuration installs: the cluster that it goes to. */
  readonly world: string | undefined;
}

function pathsOf(policy: Field): FieldPath[] {
  const mutations = policy.get("spec", "mutations");
  if (!mutations.isComplete) return [[]];
  return mutations.items().flatMap((mutation) => {
    const isJsonPatch = !mutation.get("jsonPatch").isAbsent;
    return mutatedPaths(mutation.get(isJsonPatch ? "jsonPatch" : "applyConfiguration", "expression").text, isJsonPatch);
  });
}

const mutationsIn = perCluster((cluster): Mutation[] => {
  const { documents } = cluster.filed("policies");
  const ofKind = (kind: string): { root: Field; world?: string }[] => [
    ...documents.filter((root) => root.get("kind").text === kind).map((root) => ({ root })),
    ...cluster.objects(kind),
  ];
  return ofKind(POLICY).flatMap(({ root, world }) => {
    const bindings = ofKind(`${POLICY}Binding`)
      .map((binding) => binding.root.get("spec"))
      .filter((spec) => spec.get("policyName").compare(root.get("metadata", "name")) !== "different");
    const [constraints, paths] = [root.get("spec", "matchConstraints"), pathsOf(root)];
    // One from a file needs no binding, like a validating policy.
    if (bindings.length === 0 && world === undefined) return [{ matches: [constraints], paths, world }];
    return bindings.map((spec) => ({ matches: [constraints, spec.get("matchResources")], paths, world }));
  });
});

/** Mutation comes before validation. What a MutatingAdmissionPolicy may change in a subject is unknown afterwards. */
export function afterMutations(cluster: Cluster, subject: Subject): Subject {
  const mutations = mutationsIn(cluster);
  if (mutations.length === 0 || subject.group === RELEASE_GROUP) return subject;
  const object = once(() => {
    // One mutation may make another match, so each is tried again until none is left that does.
    const pending = new Set(mutations.filter(({ world }) => (world ?? subject.source.world) === subject.source.world));
    let changed = subject.object();
    const applies = ({ matches }: Mutation): boolean =>
      matches.every((match) => mayMatch(cluster, match, { ...subject, object: () => changed }));
    for (let next = [...pending].find(applies); next; next = [...pending].find(applies)) {
      pending.delete(next);
      changed = changed.with(next.paths.reduce(unknownAt, changed.value));
    }
    return changed;
  });
  return { ...subject, object };
}

/** The same for pods: first their workload may be changed, and then each of them. */
export function podsAfterMutations(cluster: Cluster, pods: Pods): Pods {
  if (mutationsIn(cluster).length === 0) return pods;
  const { object, template } = pods;
  const workload = { ...subjectOf(cluster, object), object: () => object.root };
  const changed = afterMutations(cluster, workload)
    .object()
    .get(...template.path.map(String));
  const pod = { ...workload, group: "", version: "v1", kind: "Pod", resource: "pods", object: () => changed };
  return podsFrom(object, afterMutations(cluster, pod).object());
}

/**
 * A mutating webhook of the configuration's own that may change a subject. Those of charts do not count: they take in
 * whole kinds, and change little.
 */
export function webhookFor(cluster: Cluster, subject: Subject): KubeObject | undefined {
  const takesIn = (webhook: Field): boolean =>
    !webhook.get("rules").isEmpty && mayMatch(cluster, webhook, subject, "rules");
  return [...cluster.objects("MutatingWebhookConfiguration")].find(
    (object) =>
      !object.origin.template &&
      object.world === subject.source.world &&
      subject.group !== RELEASE_GROUP &&
      object.get("webhooks").items().some(takesIn),
  );
}

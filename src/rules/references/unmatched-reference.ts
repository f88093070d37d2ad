import { getsCertificates, isInEveryNamespace, mayBeCopied } from "../../kubernetes/links/copies.js";
import { madeSecrets } from "../../kubernetes/links/made-secrets.js";
import {
  type Cluster,
  defineRule,
  type Field,
  groupBy,
  type KubeObject,
  type ObjectReference,
  referencesIn,
  type Report,
  slipOf,
} from "../api.js";
import { Lookalikes } from "./lookalikes.js";

/** An object here, or a Secret that a controller writes for one. */
interface Candidate {
  readonly source: KubeObject;
  readonly name: Field;
  readonly namespace: Field;
}

/** The objects of one kind, by name. Those whose names are not known are under "". */
interface Names {
  readonly byName: ReadonlyMap<string, readonly Candidate[]>;
  readonly lookalikes: Lookalikes<string>;
}

/** Kinds that come with and without a namespace, and whose references must say which is meant. */
const HAS_CLUSTER_TWIN = /^(Cluster)?(Issuer|SecretStore|TriggerAuthentication)\./;

function namesOf(cluster: Cluster, kind: string): Names {
  const all: Candidate[] = [
    ...cluster.all
      .filter(({ qualifiedKind }) => qualifiedKind === kind)
      .map((source) => ({ source, name: source.name, namespace: source.namespace })),
    ...(kind === "Secret" ? madeSecrets(cluster) : []).map(({ maker, name, namespace }) => ({
      source: maker,
      name,
      namespace,
    })),
  ];
  const byName = groupBy(all, ({ name }) => name.text ?? "");
  return { byName, lookalikes: new Lookalikes([...byName.keys()], String) };
}

function placeOf({ source, namespace }: Candidate, reference: ObjectReference): "same" | "different" | "unknown" {
  return source.isNamespaced === false ? "same" : namespace.compare(reference.namespace);
}

function judge(cluster: Cluster, reference: ObjectReference, namesOfKind: (kind: string) => Names): Report | undefined {
  const { user, kind, name, namespace } = reference;
  const { byName, lookalikes } = namesOfKind(kind);
  const text = name.text ?? "";
  const mayBeIt = (one: Candidate): boolean =>
    one.name.compare(name) !== "different" && placeOf(one, reference) !== "different";
  if ([text, ""].some((key) => byName.get(key)?.some(mayBeIt))) return undefined;
  const inWorld = (candidates: readonly Candidate[] = []): Candidate[] =>
    candidates.filter(({ source }) => source.world === user.world);
  const shortKind = kind.replace(/\..*/, "");
  const about = (found: Candidate, label: string): Pick<Report, "at" | "mistake" | "related" | "because"> => ({
    at: name,
    mistake: { name: "unreachable", of: name },
    because: [namespace, found.namespace],
    related: [{ at: found.name, label }],
  });

  const twinKind = kind.startsWith("Cluster") ? kind.slice("Cluster".length) : `Cluster${kind}`;
  const twins = HAS_CLUSTER_TWIN.test(kind) ? inWorld(namesOfKind(twinKind).byName.get(text)) : [];
  const twin = twins.find((one) => placeOf(one, reference) === "same");
  if (twin) {
    const annotation = `cert-manager.io/${twin.source.isNamespaced ? "issuer" : "cluster-issuer"}`;
    return {
      ...about(twin, `the ${twin.source.kind} of that name`),
      level: "warning",
      message: `${user} asks for the ${shortKind} ${name}, but what has that name here is of kind ${twin.source.kind}`,
      help:
        user.kind === "Ingress"
          ? `use the annotation ${annotation}`
          : `set the reference's kind to "${twin.source.kind}"`,
    };
  }

  const slips = lookalikes.candidatesFor(text).filter((other) => slipOf(text, [other]));
  const [slip, otherSlip] = slips
    .flatMap((other) => inWorld(byName.get(other)))
    .filter((one) => placeOf(one, reference) === "same");
  if (slip && !otherSlip) {
    return {
      ...about(slip, "a similar name"),
      message: `${user} names the ${shortKind} ${name}, which nothing here makes`,
      help: `did you mean ${slip.name}?`,
    };
  }

  const [elsewhere, other] = inWorld(byName.get(text));
  // A chart that was not seen may well make one of that name.
  const mayBeInChart = cluster.releases.some(
    (release) => !release.chart?.isSeenInFull && release.namespace.compare(namespace) !== "different",
  );
  if (!elsewhere?.source.isCreated || other || mayBeInChart || mayBeCopied(cluster, elsewhere.source)) return undefined;
  return {
    ...about(elsewhere, `this one is in ${elsewhere.namespace}`),
    message: `${user} looks for the ${shortKind} ${name} in ${namespace}, and the only one here is in ${elsewhere.namespace}`,
    help: `if nothing else makes it in ${namespace}, create it there, or move the ${user.kind}`,
  };
}

export default defineRule({
  id: "unmatched-reference",
  summary: "A name that matches nothing should not be nearly that of an object here",
  level: "note",
  exactness: "schema",
  check({ cluster, report }) {
    if (!cluster.isWhole) return;
    const known = new Map<string, Names>();
    function namesOfKind(kind: string): Names {
      const names = known.get(kind) ?? namesOf(cluster, kind);
      known.set(kind, names);
      return names;
    }
    for (const reference of referencesIn(cluster)) {
      const { user, role, kind, name, isOptional } = reference;
      if (!name.text || isOptional || isInEveryNamespace(kind, name) || cluster.referenced(name, kind)) continue;
      // cert-manager makes the Secret of such an Ingress, and a binding may name accounts of any namespace.
      if (role === "subject" || (role === "ingress" && kind === "Secret" && getsCertificates(user))) continue;
      const found = judge(cluster, reference, namesOfKind);
      if (found) report(found);
    }
  },
});

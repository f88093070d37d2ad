import { comesFrom } from "../terraform/dependence.js";
import type { Cluster } from "./cluster.js";
import { groupBy, identityOf } from "./cluster.js";
import { coexist, type Field } from "./field.js";
import { HelmRelease } from "./helm-release.js";
import type { KubeObject } from "./object.js";

const IN_EVERY_CLUSTER = new Set(["default", "kube-system", "kube-public", "kube-node-lease"]);

/** What lives in a namespace, and what can make one. */
export type Member = KubeObject | HelmRelease;

/** How something stands to the namespace that it lives in, where the same apply creates that. */
export interface NamespaceOrder {
  readonly creator: Member;
  /** The namespace's name at its creator. */
  readonly name: Field;
  readonly order: "by its namespace" | "by something else" | "none" | "reversed";
  /** The two names are equal whatever the variables' defaults are. */
  readonly isCertain: boolean;
  /** The expression that gives the name and the order; nothing where the member cannot refer to the creator. */
  readonly reference: string | undefined;
}

function nameAt(creator: Member): Field {
  return creator instanceof HelmRelease ? creator.namespace : creator.name;
}

function referenceTo(creator: Member, member: Member): string | undefined {
  const { instance } = creator;
  const { key, suffix, when } = instance.placement;
  const isAlwaysThere = when.every((condition) => member.instance.placement.when.includes(condition));
  if (instance.module !== member.instance.module || !isAlwaysThere || key?.kind === "unknown") return undefined;
  const attribute =
    creator instanceof HelmRelease
      ? "namespace"
      : { typed: "metadata[0].name", manifest: "object.metadata.name", kubectl: "name" }[creator.spelling];
  return `${instance.resource.address}${suffix}.${attribute}`;
}

function restOnTheSame(a: Field, b: Field): boolean {
  const [these = [], those = []] = [a.marks?.assumed, b.marks?.assumed];
  return these.length === those.length && these.every((assumption) => those.includes(assumption));
}

/** Gives a function that tells how each member stands to its namespace. */
export function namespaceOrders(cluster: Cluster): (member: Member) => NamespaceOrder | undefined {
  const creators = groupBy<Member>(
    [
      ...cluster.objects("Namespace"),
      ...cluster.releases.filter(({ createsNamespace }) => createsNamespace.text !== "false"),
    ],
    (creator) => identityOf(nameAt(creator))?.concat(creator.world),
  );
  return (member) => {
    const { namespace, instance } = member;
    const candidates = creators.get(identityOf(namespace)?.concat(member.world) ?? "") ?? [];
    if (candidates.length === 0 || candidates.includes(member) || IN_EVERY_CLUSTER.has(namespace.text ?? ""))
      return undefined;
    const { configuration } = cluster;
    // The common case needs no graph.
    if (cluster.reads(namespace).some(({ object }) => candidates.includes(object))) return undefined;
    const earlier = candidates.find((creator) => configuration.graph.orders(creator.instance, instance));
    const creator =
      earlier ??
      candidates.find(
        (other) =>
          coexist(nameAt(other), namespace) &&
          !(other instanceof HelmRelease && other.createsNamespace.text !== "true"),
      );
    // A broken file may hold the local or the override that orders them.
    if (!creator || !configuration.isWhole) return undefined;
    let order: NamespaceOrder["order"] = configuration.graph.orders(instance, creator.instance) ? "reversed" : "none";
    // A release that waits for something in its namespace shows that the namespace is taken to exist.
    if (order === "reversed" && creator instanceof HelmRelease) return undefined;
    if (earlier)
      order = comesFrom(namespace.value, instance, creator.instance) ? "by its namespace" : "by something else";
    const name = nameAt(creator);
    return {
      creator,
      name,
      order,
      isCertain: restOnTheSame(name, namespace),
      reference: order === "reversed" ? undefined : referenceTo(creator, member),
    };
  };
}

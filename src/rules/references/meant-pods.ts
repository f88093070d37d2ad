import { type Cluster, groupBy, identityOf, type KubeObject, perCluster, type Pods } from "../api.js";
import { Lookalikes } from "./lookalikes.js";
import { workloadsIn } from "./selection.js";

/** `web`, `web-svc` and `web-deployment` name one application. */
export function applicationName({ name }: KubeObject): string | undefined {
  return name.text?.replace(/-(svc|service|deploy|deployment)$/, "") ?? identityOf(name);
}

const indexes = perCluster((cluster) => {
  const { all } = workloadsIn(cluster);
  const labels = all.flatMap((pods) => pods.labels.entries().map(([key, value]) => ({ pods, key, value })));
  return {
    positions: new Map(all.map((pods, position) => [pods, position])),
    byObject: new Map(all.map((pods) => [pods.object, pods])),
    byName: groupBy(all, ({ object }) => applicationName(object)),
    byValue: groupBy(labels, ({ value }) => identityOf(value)),
    byKey: new Map(
      [...groupBy(labels, ({ key }) => key)].map(([key, alike]) => [
        key,
        new Lookalikes(alike, ({ value }) => value.text ?? ""),
      ]),
    ),
  };
});

/**
 * The workloads that a Service which selects nothing may be meant for: those that it refers to or is named after, those
 * in another namespace, and those whose labels are nearly its selector.
 */
export function podsPerhapsMeant(cluster: Cluster, service: KubeObject): Pods[] {
  const { positions, byObject, byName, byValue, byKey } = indexes(cluster);
  const selector = service.get("spec", "selector");
  const demands = selector.entries();
  // Pods with one wrong key have every value of the selector, so the rarest value leads to them.
  const [underOtherKey = []] = demands
    .map(([, value]) => byValue.get(identityOf(value) ?? "") ?? [])
    .sort((a, b) => a.length - b.length);
  const found = new Set([
    ...[selector, ...demands.map(([, value]) => value)]
      .flatMap((field) => cluster.reads(field))
      .flatMap(({ object }) => byObject.get(object) ?? []),
    ...(byName.get(applicationName(service) ?? "") ?? []),
    ...workloadsIn(cluster).candidates(selector),
    ...[
      ...underOtherKey,
      ...demands.flatMap(([key, { text }]) => (text && byKey.get(key)?.candidatesFor(text)) || []),
    ].map(({ pods }) => pods),
  ]);
  return [...found]
    .filter(({ object }) => object.world === service.world)
    .sort((a, b) => (positions.get(a) ?? 0) - (positions.get(b) ?? 0));
}

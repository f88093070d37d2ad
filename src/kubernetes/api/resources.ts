// The names by which RBAC rules, webhooks and policies speak of built-in kinds.
import { groupBy } from "../../support/group-by.js";
import { groupOf, kinds } from "./kinds.js";

export interface ApiResource {
  readonly group: string;
  /** As `deployments`. */
  readonly name: string;
  readonly kind: string;
  /** The first minor in which its group no longer has it. */
  readonly removed?: string;
}

/** Those that RBAC or the kubelet asks about, for the resources that people name them with. */
export const SUBRESOURCES: ReadonlyMap<string, readonly string[]> = new Map([
  [
    "pods",
    [
      "log",
      "exec",
      "attach",
      "portforward",
      "proxy",
      "status",
      "eviction",
      "binding",
      "ephemeralcontainers",
      "resize",
      "finalizers",
    ],
  ],
  [
    "nodes",
    ["metrics", "stats", "log", "spec", "proxy", "status", "configz", "healthz", "pods", "checkpoint", "finalizers"],
  ],
  ["services", ["proxy", "status", "finalizers"]],
  ["serviceaccounts", ["token", "finalizers"]],
  ...["deployments", "statefulsets", "replicasets"].map((name): [string, string[]] => [
    name,
    ["scale", "status", "finalizers"],
  ]),
]);

export function pluralOf(kind: string): string {
  const word = kind.toLowerCase();
  return word === "endpoints" ? word : `${word.replace(/(?<![aeiou])y$/, "ie").replace(/(s|x|ch|sh)$/, "$1e")}s`;
}

let byName: ReadonlyMap<string, readonly ApiResource[]> | undefined;

/** By name: each group that has or had it. */
export function builtInResources(): ReadonlyMap<string, readonly ApiResource[]> {
  if (byName) return byName;
  const versions = Object.entries(kinds()).map(([key, { removed }]) => {
    const [apiVersion = "", kind = ""] = key.split(" ");
    return { group: groupOf(apiVersion), name: pluralOf(kind), kind, removed };
  });
  const latest = [...groupBy(versions, ({ group, name }) => `${group} ${name}`).values()].flatMap((alike) => {
    const rank = ({ removed }: ApiResource): number => Number(removed?.split(".")[1] ?? Number.MAX_VALUE);
    return alike.sort((a, b) => rank(b) - rank(a)).slice(0, 1);
  });
  return (byName = groupBy(latest, ({ name }) => name));
}

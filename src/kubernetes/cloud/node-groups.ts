// The nodes of a cluster whose groups are all declared in one root.
import type { Configuration } from "../../terraform/instances/configuration.js";
import type { ResourceInstance } from "../../terraform/instances/resource-instance.js";
import type { Resource } from "../../terraform/load/module.js";
import { NULL, string, unknown } from "../../values/value.js";
import type { Field } from "../model/field.js";
import { hasUnreadModules, resourcesOf } from "./resources.js";

/** One that keeps pods away. */
export interface Taint {
  readonly at: Field;
  readonly key: string;
  readonly value: Field;
  readonly effect: "NoSchedule" | "NoExecute";
}

export interface NodeGroup {
  /** Those that it certainly has. */
  readonly taints: readonly Taint[];
  readonly labels: Field;
  /** A start-up script of the user's may set more. */
  readonly mayHaveOtherLabels: boolean;
}

export interface Nodes {
  readonly cluster: ResourceInstance;
  readonly groups: readonly NodeGroup[];
}

/** An agent takes these off once the node is ready. */
const PASSING = /not-?ready|readiness|uninitiali[sz]ed|startup|unregistered|^(ignore|status)-taint\./i;
const EFFECTS = new Map<string | undefined, Taint["effect"]>([
  ["NO_SCHEDULE", "NoSchedule"],
  ["NoSchedule", "NoSchedule"],
  ["NO_EXECUTE", "NoExecute"],
  ["NoExecute", "NoExecute"],
]);
const MAY_CHANGE_NODES = [
  // They bring nodes that no group describes.
  /^(aws_(eks_fargate_profile|autoscaling_group|instance|spot_\w+|ec2_fleet|cloudformation_stack)|(awscc|spotinst|castai|azapi)_\w+)$/,
  // They start Argo CD, Flux or Config Sync, which may install anything.
  /^((flux|argocd|google_gke_hub_feature)\w*|aws_eks_capability|azurerm_kubernetes_(cluster_extension|flux_configuration))$/,
  /^kubernetes_node_taint$/,
];

function mayChangeNodes({ mode, type, block }: Resource): boolean {
  const runsCommand = block.blocks.some((inner) => inner.type === "provisioner");
  return mode === "resource" && (runsCommand || MAY_CHANGE_NODES.some((types) => types.test(type)));
}

/** A node may get labels, or a namespace its tolerations, after another has made it. */
function patchesNodes(configuration: Configuration): boolean {
  return resourcesOf(configuration, "kubernetes_labels", "kubernetes_annotations").some((patch) =>
    [undefined, "Node", "Namespace"].includes(patch.get("kind").text),
  );
}

/** Such a module may make only Karpenter's role and queue, and leave the chart to another state. */
function preparesKarpenter({ tree }: Configuration): boolean {
  return tree.nodes.some(({ caller }) => caller?.call.source?.includes("karpenter"));
}

function taintOf(at: Field, key: string | undefined, value: Field, written: string | undefined): Taint[] {
  const effect = EFFECTS.get(written);
  return key && effect && !PASSING.test(key) && !at.value.when ? [{ at, key, value, effect }] : [];
}

function taintsInBlocks(blocks: Field): Taint[] {
  const all = blocks.value.kind === "list" ? blocks.items() : [];
  return all.flatMap((one) => taintOf(one, one.get("key").text, one.get("value"), one.get("effect").text));
}

function azureGroup(pool: Field): NodeGroup {
  const [written, critical] = [pool.get("node_taints"), pool.get("only_critical_addons_enabled")];
  const taints = (written.value.kind === "list" ? written.items() : []).flatMap((one) => {
    const [, key, value = "", effect] = /^([^=:]+)(?:=([^:]*))?:(\w+)$/.exec(one.text ?? "") ?? [];
    return taintOf(one, key, one.with(string(value)), effect);
  });
  const reserved = critical.text === "true" ? taintOf(critical, "CriticalAddonsOnly", critical, "NoSchedule") : [];
  return { taints: [...taints, ...reserved], labels: pool.get("node_labels"), mayHaveOtherLabels: false };
}

/** The one block of a name. It is unknown if that may be missing. */
function blockIn(holder: Field, name: string): Field {
  const blocks = holder.get(name);
  const [only] = blocks.items();
  return only && !only.value.when ? only : blocks.with(blocks.isEmpty ? NULL : unknown());
}

/** By the type of a cluster: its groups, or nothing if it makes nodes by itself. */
const GROUPS: Readonly<Record<string, (cluster: Field, all: (type: string) => Field[]) => NodeGroup[] | undefined>> = {
  aws_eks_cluster: (cluster, all) =>
    blockIn(cluster, "compute_config").get("enabled").or("false").text === "false" &&
    cluster.get("remote_network_config").isEmpty
      ? all("aws_eks_node_group").map((group) => ({
          taints: taintsInBlocks(group.get("taint")),
          labels: group.get("labels"),
          mayHaveOtherLabels: !group.get("launch_template").isEmpty,
        }))
      : undefined,
  azurerm_kubernetes_cluster: (cluster, all) =>
    ["aci_connector_linux", "node_provisioning_profile"].every((name) => cluster.get(name).isEmpty)
      ? [blockIn(cluster, "default_node_pool"), ...all("azurerm_kubernetes_cluster_node_pool")].map(azureGroup)
      : undefined,
  google_container_cluster: (cluster, all) =>
    cluster.get("remove_default_node_pool").text === "true" &&
    ["cluster_autoscaling", "node_pool"].every((name) => cluster.get(name).isEmpty)
      ? all("google_container_node_pool")
          .map((pool) => blockIn(pool, "node_config"))
          .map((config) => ({
            taints: taintsInBlocks(config.get("taint")),
            labels: config.get("labels"),
            mayHaveOtherLabels: false,
          }))
      : undefined,
};

/** Nothing unless the root makes one cluster, and all its nodes as far as can be seen. */
export function nodesOf(configuration: Configuration): Nodes | undefined {
  const [cluster, other] = resourcesOf(configuration, ...Object.keys(GROUPS));
  const { instance } = cluster ?? {};
  if (!cluster || !instance || other || hasUnreadModules(configuration) || !configuration.isWhole) return undefined;
  if (
    configuration.resourceInstances(mayChangeNodes).length > 0 ||
    patchesNodes(configuration) ||
    preparesKarpenter(configuration)
  )
    return undefined;
  const groups = GROUPS[instance.resource.type]?.(cluster, (type) => resourcesOf(configuration, type));
  return groups && groups.length > 0 ? { cluster: instance, groups } : undefined;
}

import type { Block, Expression } from "../../hcl/ast.js";
import { attributeOf } from "../../hcl/walk.js";
import { type Vertex, vertexOf, verticesIn } from "../../terraform/graph.js";
import type { ModuleInstance } from "../../terraform/instances/module-instance.js";
import type { ModuleNode } from "../../terraform/load/module-tree.js";

const CLUSTER_TYPES = new Set([
  ...["aws_eks_cluster", "azurerm_kubernetes_cluster", "google_container_cluster", "digitalocean_kubernetes_cluster"],
  ...["linode_lke_cluster", "scaleway_k8s_cluster", "ovh_cloud_project_kube", "civo_kubernetes_cluster"],
  ...["vultr_kubernetes", "kind_cluster", "minikube_cluster"],
]);
const CLUSTER_MODULES =
  /^(terraform-aws-modules\/eks\/aws|Azure\/aks\/azurerm|terraform-google-modules\/kubernetes-engine\/google(\/\/modules\/[\w-]*cluster[\w-]*)?)$/;

function isSwitchable(block: Block): boolean {
  return ["count", "for_each", "create"].some((name) => attributeOf(block, name));
}

/** The clusters that every apply of the tree makes, by their vertex in the graph. */
export function clustersIn(node: ModuleNode): [string, Block][] {
  const { resources, calls } = node.module;
  const own = [
    ...resources.filter(({ mode, type }) => mode === "resource" && CLUSTER_TYPES.has(type)),
    ...[...calls.values()]
      .filter(({ source }) => CLUSTER_MODULES.test(source ?? ""))
      .map(({ name, block }) => ({ address: `module.${name}`, block })),
  ];
  return [
    ...own
      .filter(({ block }) => !isSwitchable(block))
      .map(({ address, block }): [string, Block] => [vertexOf(node, address), block]),
    ...[...node.children.values()]
      .filter(({ caller }) => caller && !isSwitchable(caller.call.block))
      .flatMap(clustersIn),
  ];
}

/** The cluster that every apply of this configuration makes, and that an expression is computed from. */
export function clusterBehind(
  { node, configuration }: ModuleInstance,
  expression: Expression,
): { vertex: Vertex; block: Block } | undefined {
  const sources = configuration.graph.sources(verticesIn(node, expression));
  for (const [made, block] of clustersIn(configuration.tree.root)) {
    // A well-known module that is downloaded shows as the cluster inside it.
    const inside = `${made.replace("/module.", ".").replace(/^\./, "")}/`;
    const isInside = (source: Vertex): boolean =>
      source.startsWith(inside) && CLUSTER_TYPES.has(source.slice(inside.length).split(".", 1).join());
    const vertex = sources.has(made) ? made : [...sources].find(isInside);
    if (vertex) return { vertex, block };
  }
  return undefined;
}

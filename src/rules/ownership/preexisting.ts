import { isImported } from "../../terraform/imports.js";
import { followFrom } from "../../values/conditions.js";
import { attributeOf, type Block, type KubeObject, type ResourceInstance } from "../api.js";

/** What makes an object by itself, so that a resource cannot create it. */
export interface Maker {
  readonly name: string;
  readonly block?: Block;
}

const SYSTEM_NAMESPACES = new Set(["default", "kube-system", "kube-public", "kube-node-lease"]);
const NODE_TYPES = new Set(["aws_eks_node_group", "aws_eks_fargate_profile"]);

/** EKS writes aws-auth for the first managed node group or Fargate profile. */
function nodesBefore(instance: ResourceInstance, { root }: KubeObject): Maker | undefined {
  const { configuration } = instance.module;
  const nodes = configuration
    .resourceInstances(({ mode, type }) => mode === "resource" && NODE_TYPES.has(type))
    .find((one) => followFrom(one.placement.when, root.when) && !configuration.graph.orders(instance, one));
  const call = [...instance.module.declarations.calls.values()].find(
    ({ source, block }) =>
      source === "terraform-aws-modules/eks/aws" &&
      ["eks_managed_node_groups", "fargate_profiles"].some((name) => {
        const groups = attributeOf(block, name);
        return groups?.kind === "object" && groups.items.length > 0;
      }),
  );
  const block = nodes?.resource.block ?? call?.block;
  return block && { name: "EKS", block };
}

/** What creates the object before its resource can, unless an `import` block adopts it. */
export function otherMakerOf(object: KubeObject): Maker | undefined {
  const {
    qualifiedKind: kind,
    name,
    namespace,
    origin,
    isCreated,
    owner: { instance },
  } = object;
  if (!isCreated || origin.whenItExists !== "fails" || origin.template) return undefined;
  const isBuiltIn =
    kind === "Namespace"
      ? SYSTEM_NAMESPACES.has(name.text ?? "")
      : kind === "ServiceAccount" && name.text === "default";
  const systemMap = kind === "ConfigMap" && namespace.text === "kube-system" ? name.text : undefined;
  const maker =
    isBuiltIn || systemMap === "coredns" || systemMap === "kube-dns"
      ? { name: "the cluster" }
      : systemMap === "aws-auth"
        ? instance && nodesBefore(instance, object)
        : undefined;
  return maker && !(instance && isImported(instance)) ? maker : undefined;
}

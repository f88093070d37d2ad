import { attributeOf } from "../../hcl/walk.js";
import { isKubernetesResource } from "../../kubernetes/sources/terraform.js";
import type { Configuration } from "../../terraform/instances/configuration.js";
import { providerKey } from "../../terraform/instances/providers.js";
import type { ModuleNode, UnresolvedCall } from "../../terraform/load/module-tree.js";

const PROVIDERS = /^(kubernetes|kubectl|helm)(\.|$)/;
const NAMES_KUBERNETES =
  /kube|k[38]s|helm|chart|add-?on|argo|flux|istio|karpenter|ingress|openshift|talos|rancher|(?<![a-z])(eks|gke|aks|oke|rke2?)(?![a-z])/i;
/** `NAMESPACE/NAME/aws` in a registry, or a repository named `terraform-aws-NAME`. */
const NAMES_CLOUD = /^[^:]*\/(aws|google|azurerm|azure|oci|alicloud)(\/\/|$)|\/terraform-(aws|google|azurerm|azure)-/;

/** Whether a Kubernetes provider is in use in a module or above it, so that the modules that it calls get one. */
function hasProvider({ module, caller }: ModuleNode): boolean {
  const isNamed = [...module.providers.keys(), ...module.requiredProviders.keys()].some((key) => PROVIDERS.test(key));
  return isNamed || module.resources.some(isKubernetesResource) || (caller !== undefined && hasProvider(caller.node));
}

function mayMakeObjects({ node, call: { source = "", block } }: UnresolvedCall): boolean {
  if (NAMES_KUBERNETES.test(source)) return true;
  const passed = attributeOf(block, "providers");
  const isKubernetes =
    passed?.kind === "object" && passed.items.some(({ key }) => PROVIDERS.test(providerKey(key) ?? ""));
  return isKubernetes || (!NAMES_CLOUD.test(source) && hasProvider(node));
}

/** Whether a module that is not at hand may make Kubernetes objects, or gives a value that they were evaluated with. */
export function mayMatter(unresolved: UnresolvedCall, { unreadCallsUsed }: Configuration): boolean {
  return unreadCallsUsed.has(unresolved.call) || mayMakeObjects(unresolved);
}

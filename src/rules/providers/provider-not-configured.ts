import { itemOf, textsOf } from "../../hcl/walk.js";
import { clustersIn } from "../../kubernetes/connection/clusters.js";
import {
  type Connection,
  connectionsIn,
  type ProviderType,
  providerTypeOf,
} from "../../kubernetes/connection/providers.js";
import type { ModuleTree } from "../../terraform/load/module-tree.js";
import { isRunDirectly } from "../../terraform/missing-files.js";
import { providerSource } from "../../terraform/provider-version.js";
import { termOf, termsIn } from "../../values/terms.js";
import { membersOf } from "../../values/value.js";
import {
  attributeOf,
  defineTerraformRule,
  expressionAt,
  type Field,
  groupBy,
  type ModuleNode,
  ownerOf,
  pattern,
  placeOf,
  type ProviderVersions,
  type Report,
  type ResourceInstance,
  slipOf,
} from "../api.js";
import { oneOf } from "../shared/wording.js";

const TYPES: readonly ProviderType[] = ["kubernetes", "helm", "kubectl"];
/** These only turn text into other text. */
const NEEDS_NO_CLUSTER = /^(kubectl_\w+_(documents|list)|helm_template)$/;

/** The setting that says which cluster it is. Without one, the environment must. */
function addressIn({ settings, module }: Connection): Field | undefined {
  return ["host", "config_path", "config_paths"]
    .map((name) => settings.get(name))
    .find((setting) => {
      const term = termOf(setting.value);
      const block = term?.kind === "root variable" ? module.declarations.variables.get(term.name) : undefined;
      const fallback = block && attributeOf(block, "default");
      const isOptional =
        fallback?.kind === "tuple" ? fallback.items.length === 0 : fallback?.kind === "literal" && !fallback.value;
      return !setting.isEmpty && !isOptional;
    });
}

function namesDefaultKubeconfig({ value, range }: Field): boolean {
  const expression = expressionAt(range);
  const operands = termsIn(value).flatMap((term) => ("operands" in term ? term.operands : []));
  const texts = [...[value, ...membersOf(value), ...operands].map(pattern), ...(expression ? textsOf(expression) : [])];
  return texts.some((text) => /\.kube\/config\b/.test(text));
}

/** Terraform finds the block of a provider by the name that `required_providers` gives it. */
function* misnamed(node: ModuleNode): Generator<Report> {
  const { providers, requiredProviders } = node.module;
  for (const [key, block] of providers) {
    if (requiredProviders.has(key) || key.includes(".")) continue;
    const source = providerSource(node.module, key);
    const entry = [...requiredProviders.values()].find(({ name }) => providerSource(node.module, name) === source);
    const isType = TYPES.some((type) => type === key);
    const meant = isType ? undefined : slipOf(key, TYPES);
    if (entry && isType && !providers.has(entry.name)) {
      yield {
        at: { range: entry.nameRange, node },
        message: `required_providers calls ${source} "${entry.name}", so Terraform ignores the block provider "${key}"`,
        related: [{ at: { range: block.header }, label: "never used" }],
        help: `rename "${entry.name}" to "${key}"`,
      };
    } else if (meant) {
      yield {
        at: { range: block.header, node },
        message: `this block configures a provider "${key}", and not "${meant}"`,
        help: `rename it to "${meant}"`,
      };
    }
  }
}

/** A module does not inherit the source of a provider, and kubectl is not one of HashiCorp's. */
function* withoutSource({ nodes }: ModuleTree): Generator<Report> {
  const declaring = nodes.find(({ module }) => module.requiredProviders.has("kubectl"));
  for (const node of nodes) {
    const { resources, requiredProviders } = node.module;
    const user = resources.find(({ type, block }) => type.startsWith("kubectl_") && !attributeOf(block, "provider"));
    const source = declaring && providerSource(declaring.module, "kubectl");
    if (!user || !source || source === "hashicorp/kubectl" || requiredProviders.has("kubectl")) continue;
    yield {
      at: { range: user.block.header, node },
      level: "error",
      message: `this module does not name the source of the kubectl provider, so terraform init looks for hashicorp/kubectl, which does not exist`,
      help: `add kubectl = { source = "${source}" } to the required_providers of this module`,
    };
  }
}

/** Without settings, kubectl reads ~/.kube/config, and so did the other two before their release 2. */
function readsKubeconfig(type: ProviderType, versions: ProviderVersions): boolean {
  return (
    type === "kubectl" || (type === "helm" ? versions.helm : versions.provider).share({ first: "2.0.0" }) === "none"
  );
}

function unconfigured(
  type: ProviderType,
  [first, ...others]: readonly ResourceInstance[],
  connections: readonly Connection[],
  versions: ProviderVersions,
): Report | undefined {
  const own = connections.find((one) => one.type === type && one.alias === "");
  const addressed = connections.filter(addressIn);
  const beside = addressed.find((one) => one.type === type) ?? addressed.find(({ alias }) => alias === "");
  const address = beside && addressIn(beside);
  if (!first || !beside || !address || (own && (!own.settings.isEmpty || beside.type === type))) return undefined;
  const hasFallback = readsKubeconfig(type, versions);
  const mayBeSame =
    hasFallback && beside.type !== type && address.name !== "host" && beside.settings.get("config_context").isAbsent;
  if (mayBeSame && namesDefaultKubeconfig(address)) return undefined;
  const users = `${first.resource.address}${others.length > 0 ? ` and ${others.length} more` : ""}`;
  const outcome = hasFallback
    ? "uses whatever cluster the local kubeconfig names"
    : "finds no cluster, unless the environment names one";
  return {
    at: placeOf(ownerOf(first)),
    // An empty block may say that the environment is meant.
    level: own || mayBeSame ? "note" : "warning",
    message: `the ${type} provider of ${users} is not configured, so it ${outcome}`,
    related: [
      {
        at: { range: beside.block.header },
        label:
          beside.type === type
            ? `only for resources that name the alias "${beside.alias}"`
            : `this configures ${beside.type} alone`,
      },
    ],
    help:
      beside.type === type
        ? `set provider = ${beside.name}.${beside.alias}, or pass it in the providers of the module call`
        : `give provider "${type}" the same connection settings`,
  };
}

/** A root that creates a cluster usually wants its objects in that cluster. */
function unconnected([first]: readonly ResourceInstance[], { root }: ModuleTree): Report | undefined {
  const [, made] = clustersIn(root)[0] ?? [];
  if (!first || !made || first.provider.block || !isRunDirectly(root.module)) return undefined;
  return {
    at: placeOf(ownerOf(first)),
    level: "note",
    message: `this configuration creates a cluster, but no provider block points ${first.resource.address} at it`,
    related: [{ at: { range: made.header }, label: "the cluster" }],
    help: `give provider "${first.provider.name}" the cluster's host and credentials`,
  };
}

/** A module that others call gets its aliases from them, and lists those in `configuration_aliases`. */
function undeclaredAlias(instance: ResourceInstance, connections: readonly Connection[]): Report | undefined {
  const { module, name, alias, block } = instance.provider;
  if (block || alias === "" || module.caller) return undefined;
  const aliases = connections.filter((one) => one.name === name && one.alias !== "").map((one) => one.alias);
  const requirement = module.declarations.requiredProviders.get(name)?.expression;
  if (aliases.length === 0 || (requirement?.kind === "object" && itemOf(requirement, "configuration_aliases")))
    return undefined;
  return {
    at: placeOf(ownerOf(instance)),
    level: "error",
    message: `${instance.resource.address} uses the provider ${name}.${alias}, and no block has that alias`,
    help: `use ${oneOf(aliases.map((one) => `${name}.${one}`))}`,
  };
}

export default defineTerraformRule({
  id: "provider-not-configured",
  summary: "A provider does not take the settings of another provider, of an alias, or of a block with another name",
  level: "warning",
  check({ cluster, versions, report }) {
    const { tree, root, isWhole } = cluster.configuration;
    if (!isWhole) return;
    const misnamings = tree.nodes.flatMap((node) => [...misnamed(node)]);
    [...misnamings, ...withoutSource(tree)].forEach(report);
    if (misnamings.length > 0) return;
    const connections = connectionsIn(cluster).filter(({ module }) => module === root);
    cluster.instances.flatMap((instance) => undeclaredAlias(instance, connections) ?? []).forEach(report);
    const users = groupBy(cluster.instances, ({ provider, resource }) =>
      provider.module === root && provider.alias === "" && !NEEDS_NO_CLUSTER.test(resource.type)
        ? providerTypeOf(root.declarations, provider.name)
        : undefined,
    );
    for (const type of TYPES) {
      const instances = users.get(type) ?? [];
      const found =
        connections.length > 0 ? unconfigured(type, instances, connections, versions) : unconnected(instances, tree);
      if (found) report(found);
    }
  },
});

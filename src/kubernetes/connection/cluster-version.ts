import type { Range } from "../../files/source.js";
import type { Block, Expression, Reference } from "../../hcl/ast.js";
import { attributeOf, itemOf, referencesIn } from "../../hcl/walk.js";
import { settledValue } from "../../terraform/evaluate/evaluate.js";
import type { Scope } from "../../terraform/evaluate/scope.js";
import type { Configuration } from "../../terraform/instances/configuration.js";
import { expand, instanceScope } from "../../terraform/instances/expansion.js";
import type { ModuleInstance } from "../../terraform/instances/module-instance.js";
import { addressOf, stepName } from "../../terraform/instances/names.js";
import type { ResourceInstance } from "../../terraform/instances/resource-instance.js";
import type { Resource } from "../../terraform/load/module.js";
import { isAssumed } from "../../values/marks.js";
import { isKubernetesResource } from "../sources/terraform.js";

export interface ClusterVersion {
  /** As `1.31`. */
  readonly version: string;
  readonly patch: string | undefined;
  /** The cluster may be newer: it upgrades itself, or this is only a variable's default. */
  readonly isLowerBound: boolean;
  /** The cluster's block, or the call of its module. */
  readonly at: Range;
}

/** Where a cluster's block has its version. */
interface Versioned {
  readonly names: readonly string[];
  readonly isLowerBound?: boolean;
}

const KUBERNETES_VERSION: Versioned = { names: ["kubernetes_version"] };
const RESOURCES = new Map<string, Versioned>([
  ["aws_eks_cluster", { names: ["version"] }],
  ["azurerm_kubernetes_cluster", KUBERNETES_VERSION],
  ["google_container_cluster", { names: ["min_master_version"], isLowerBound: true }],
]);
const MODULES: readonly (readonly [RegExp, Versioned])[] = [
  [/^terraform-aws-modules\/eks\/aws$/, { names: ["kubernetes_version", "cluster_version"] }],
  [/^(azure\/aks\/azurerm|hcloud-talos\/talos\/hcloud|hcloud-k8s\/kubernetes\/hcloud)$/, KUBERNETES_VERSION],
  [
    /^terraform-google-modules\/kubernetes-engine\/google(\/\/modules\/[\w-]*cluster[\w-]*)?$/,
    { ...KUBERNETES_VERSION, isLowerBound: true },
  ],
];
/** With `stable` or `rapid` here, AKS moves to newer minor versions by itself. */
const UPGRADE_CHANNELS = ["automatic_upgrade_channel", "automatic_channel_upgrade"];
const ADDRESS_SETTINGS = ["host", "config_path"];
const VERSION = /^v?(1\.\d{2,3})(?:\.(\d+))?(?![\d.])/;

/** Follows a provider's address back to the clusters that it comes from. It evaluates only their versions. */
class Search {
  /** Nothing stands for a cluster whose version is not known. */
  readonly found: (ClusterVersion | undefined)[] = [];
  private readonly visited = new Map<ModuleInstance, Set<Expression>>();

  constructor(private readonly rootOfState: (instance: ResourceInstance) => ModuleInstance | undefined) {}

  follow(module: ModuleInstance, expression: Expression | undefined): void {
    const visited = this.visited.get(module) ?? new Set<Expression>();
    if (!expression || visited.has(expression)) return;
    this.visited.set(module, visited.add(expression));
    for (const reference of referencesIn(expression)) this.reference(module, reference);
  }

  private reference(module: ModuleInstance, reference: Reference): void {
    const { declarations, caller } = module;
    const { address, length } = addressOf(reference);
    const name = stepName(reference.steps[0]) ?? "";
    const after = reference.steps.slice(length).flatMap((step) => stepName(step) ?? []);
    if (reference.name === "local") return this.follow(module, declarations.locals.get(name)?.expression);
    if (reference.name === "var") return caller && this.follow(caller.module, attributeOf(caller.call.block, name));
    if (reference.name === "module") return this.call(module, name, after);
    const resource = declarations.resource(address);
    if (resource) this.resource(module, resource, after);
  }

  private output(module: ModuleInstance, names: readonly string[]): void {
    const block = names.map((name) => module.declarations.outputs.get(name)).find(Boolean);
    this.follow(module, block && attributeOf(block, "value"));
  }

  private call(module: ModuleInstance, name: string, after: readonly string[]): void {
    const call = module.declarations.calls.get(name);
    if (!call) return;
    const source = call.source?.toLowerCase().replace(/^registry\.(terraform\.io|opentofu\.org)\//, "") ?? "";
    const [, versioned] = MODULES.find(([pattern]) => pattern.test(source)) ?? [];
    if (versioned) this.cluster(module, call.block, versioned);
    else for (const child of module.children(call)?.all ?? []) this.output(child, after);
  }

  private resource(module: ModuleInstance, resource: Resource, after: readonly string[]): void {
    const { mode, type, block } = resource;
    const versioned = RESOURCES.get(type);
    if (versioned && mode === "resource") this.cluster(module, block, versioned);
    else if (versioned) this.follow(module, attributeOf(block, "name"));
    else if (type === "talos_cluster_kubeconfig") {
      for (const other of module.declarations.resources)
        if (other.type === "talos_machine_configuration") this.cluster(module, other.block, KUBERNETES_VERSION);
    } else if (type === "local_file" || type === "local_sensitive_file")
      this.follow(module, attributeOf(block, "content"));
    else if (type === "terraform_remote_state" || type === "tfe_outputs") {
      for (const instance of module.instances(resource)?.all ?? []) {
        const root = this.rootOfState(instance);
        if (root) this.output(root, after.slice(1));
      }
    }
  }

  private cluster(module: ModuleInstance, block: Block, versioned: Versioned): void {
    const expansion = expand(block, module.scope, module.prefix);
    const scopes = expansion?.elements.map((element) => instanceScope(module.scope, expansion, element));
    for (const scope of scopes ?? [module.scope]) this.found.push(versionIn(block, scope, versioned));
  }
}

function versionIn(block: Block, scope: Scope, { names, isLowerBound = false }: Versioned): ClusterVersion | undefined {
  const [value, channel] = [names, UPGRADE_CHANNELS].map((some) => {
    const expression = some.map((name) => attributeOf(block, name)).find(Boolean);
    return expression && settledValue(expression, scope);
  });
  if ((value?.kind !== "string" && value?.kind !== "number") || value.marks?.sensitive) return undefined;
  const [, version, patch] = VERSION.exec(String(value.value)) ?? [];
  const upgrades =
    channel?.kind === "unknown" || (channel?.kind === "string" && /^(stable|rapid)$/.test(channel.value));
  if (version === undefined) return undefined;
  return { version, patch, isLowerBound: isLowerBound || upgrades || isAssumed(value.marks), at: block.header };
}

/** Helm has them under `kubernetes`: a block in provider 2, an object in provider 3. */
function addressesIn(provider: Block): Expression[] {
  const nested = attributeOf(provider, "kubernetes");
  if (nested && nested.kind !== "object") return [nested];
  const body = provider.blocks.find(({ type }) => type === "kubernetes") ?? provider;
  return ADDRESS_SETTINGS.flatMap((name) => (nested ? itemOf(nested, name) : attributeOf(body, name)) ?? []);
}

/** The version of the cluster that all of a root's providers talk to, if its code has it. */
export function clusterVersionOf(
  configuration: Configuration,
  rootOfState: (instance: ResourceInstance) => ModuleInstance | undefined,
): ClusterVersion | undefined {
  const mayLeadOn = (provider: Block): boolean => addressesIn(provider).some((one) => referencesIn(one).length > 0);
  if (!configuration.tree.nodes.some(({ module }) => [...module.providers.values()].some(mayLeadOn))) return undefined;
  const providers = new Map<ModuleInstance, Set<Block | undefined>>();
  for (const { resource, provider } of configuration.resourceInstances(isKubernetesResource)) {
    // These only read text, and talk to no cluster.
    if (resource.mode === "data" && /_documents$|^helm_template$/.test(resource.type)) continue;
    providers.set(
      provider.module,
      (providers.get(provider.module) ?? new Set<Block | undefined>()).add(provider.block),
    );
  }
  const found = [...providers].flatMap(([module, blocks]) =>
    [...blocks].flatMap((block) => {
      const search = new Search(rootOfState);
      for (const address of block ? addressesIn(block) : []) search.follow(module, address);
      return search.found.length > 0 ? search.found : [undefined];
    }),
  );
  const [first] = found;
  if (!first || found.some((other) => other?.version !== first.version)) return undefined;
  return found.find((one) => one?.isLowerBound) ?? first;
}

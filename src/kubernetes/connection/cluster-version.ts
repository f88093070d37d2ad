import type { Range } from "../../files/source.js";
import type { Block, Expression, Reference } from "../../hcl/ast.js";
import { attributeOf, itemOf, referencesIn } from "../../hcl/walk.js";
import { ignoredPaths } from "../../terraform/blocks.js";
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
  /** The cluster may be newer: it upgrades itself, this is only a variable's default, or it may be another cluster. */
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
/** Any other module that is not at hand, if the cluster's address comes from it and it takes one of these. */
const UNSEEN_MODULE: Versioned = {
  names: ["kubernetes_version", "cluster_version", "k8s_version", "eks_version"],
  isLowerBound: true,
};
/** With `stable` or `rapid` here, AKS moves to newer minor versions by itself. */
const UPGRADE_CHANNELS = ["automatic_upgrade_channel", "automatic_channel_upgrade"];
const ADDRESS_SETTINGS = ["host", "config_path"];
const VERSION = /^v?(1\.\d{2,3})(?:\.(\d+))?(?![\d.])/;

/** Their result is one of their arguments. */
const CHOOSERS = new Set(["try", "coalesce"]);
const MOST_STEPS = 4;

/** The members that are taken of a value. Nothing stands for a key that is computed. */
type Path = readonly (string | undefined)[];

function isEmpty(expression: Expression): boolean {
  return expression.kind === "literal" && !expression.value;
}

/** The expressions of which this one gives one, if it makes a choice. */
function alternativesOf(expression: Expression): readonly Expression[] | undefined {
  if (expression.kind === "conditional") return [expression.whenTrue, expression.whenFalse];
  return expression.kind === "call" && CHOOSERS.has(expression.name) ? expression.args : undefined;
}

/**
 * Follows a provider's address back to the clusters that it comes from. It evaluates only their versions. Each step
 * tells whether it has led to a cluster.
 */
class Search {
  /** Nothing stands for a cluster whose version is not known. */
  readonly found: (ClusterVersion | undefined)[] = [];
  /** The blocks of those clusters, or the calls of their modules. */
  readonly blocks = new Set<Block>();
  /** The address may also be one that leads to no cluster of the code. */
  mayLeadElsewhere = false;
  private readonly visited = new Map<ModuleInstance, Map<Expression, Map<string, boolean>>>();

  constructor(private readonly rootOfState: (instance: ResourceInstance) => ModuleInstance | undefined) {}

  follow(module: ModuleInstance, expression: Expression | undefined, path: Path = []): boolean {
    if (!expression) return false;
    const visited = this.visited.get(module) ?? new Map<Expression, Map<string, boolean>>();
    const answers = visited.get(expression) ?? new Map<string, boolean>();
    this.visited.set(module, visited.set(expression, answers));
    const key = JSON.stringify(path);
    if (!answers.has(key)) answers.set(key, false).set(key, this.expression(module, expression, path));
    return answers.get(key) === true;
  }

  private expression(module: ModuleInstance, expression: Expression, path: Path): boolean {
    if (expression.kind === "wrapped") return this.follow(module, expression.inner, path);
    if (expression.kind === "reference") return this.reference(module, expression, path);
    if (expression.kind === "object" && path.length > 0) {
      const [key, ...rest] = path;
      const member = key === undefined ? undefined : itemOf(expression, key);
      return this.oneOf(module, member ? [member] : expression.items.map(({ value }) => value), rest);
    }
    const alternatives = alternativesOf(expression);
    if (alternatives) return this.oneOf(module, alternatives, path);
    const leads = referencesIn(expression).map((reference) => this.reference(module, reference, []));
    return leads.includes(true);
  }

  private oneOf(module: ModuleInstance, alternatives: readonly Expression[], path: Path): boolean {
    const leads = alternatives.filter((one) => !isEmpty(one)).map((one) => this.follow(module, one, path));
    this.mayLeadElsewhere ||= leads.includes(true) && leads.includes(false);
    return leads.includes(true);
  }

  private reference(module: ModuleInstance, reference: Reference, path: Path): boolean {
    const { declarations, caller } = module;
    const { address, length } = addressOf(reference);
    const name = stepName(reference.steps[0]) ?? "";
    const after = [...reference.steps.slice(length).map(stepName), ...path].slice(0, MOST_STEPS);
    if (reference.name === "local") return this.follow(module, declarations.locals.get(name)?.expression, after);
    if (reference.name === "var")
      return caller !== undefined && this.follow(caller.module, attributeOf(caller.call.block, name), after);
    if (reference.name === "module") return this.call(module, name, after);
    const resource = declarations.resource(address);
    return resource !== undefined && this.resource(module, resource, after);
  }

  private output(module: ModuleInstance, path: Path): boolean {
    const { outputs } = module.declarations;
    const index = path.findIndex((name) => name !== undefined && outputs.has(name));
    const block = outputs.get(path[index] ?? "");
    return this.follow(module, block && attributeOf(block, "value"), path.slice(index + 1));
  }

  private call(module: ModuleInstance, name: string, after: Path): boolean {
    const call = module.declarations.calls.get(name);
    if (!call) return false;
    const source = call.source?.toLowerCase().replace(/^registry\.(terraform\.io|opentofu\.org)\//, "") ?? "";
    const [, versioned] = MODULES.find(([pattern]) => pattern.test(source)) ?? [];
    if (versioned) return this.cluster(module, call.block, versioned);
    if (!module.node.children.has(name) && UNSEEN_MODULE.names.some((one) => attributeOf(call.block, one)))
      return this.cluster(module, call.block, UNSEEN_MODULE);
    return (module.children(call)?.all ?? []).map((child) => this.output(child, after)).includes(true);
  }

  private resource(module: ModuleInstance, resource: Resource, after: Path): boolean {
    const { mode, type, block } = resource;
    const versioned = RESOURCES.get(type);
    if (versioned && mode === "resource") return this.cluster(module, block, versioned);
    if (versioned) return this.follow(module, attributeOf(block, "name"));
    if (type === "talos_cluster_kubeconfig") {
      const machines = module.declarations.resources.filter((other) => other.type === "talos_machine_configuration");
      return machines.map((other) => this.cluster(module, other.block, KUBERNETES_VERSION)).includes(true);
    }
    if (type === "local_file" || type === "local_sensitive_file")
      return this.follow(module, attributeOf(block, "content"));
    if (type !== "terraform_remote_state" && type !== "tfe_outputs") return false;
    const roots = (module.instances(resource)?.all ?? []).flatMap((instance) => this.rootOfState(instance) ?? []);
    const outputs = after.slice(after.findIndex((name) => name !== undefined) + 1);
    return roots.map((root) => this.output(root, outputs)).includes(true);
  }

  private cluster(module: ModuleInstance, block: Block, versioned: Versioned): boolean {
    this.blocks.add(block);
    const expansion = expand(block, module.scope, module.prefix);
    const scopes = expansion?.elements.map((element) => instanceScope(module.scope, expansion, element));
    for (const scope of scopes ?? [module.scope]) this.found.push(versionIn(block, scope, versioned));
    return scopes?.length !== 0;
  }
}

/** Then something else upgrades the cluster, and the code keeps the version that it began with. */
function ignoresChanges(block: Block, names: readonly string[]): boolean {
  return ignoredPaths(block).some(([first]) => first === undefined || names.includes(first));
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
  const mayBeNewer = isLowerBound || upgrades || isAssumed(value.marks) || ignoresChanges(block, names);
  return { version, patch, isLowerBound: mayBeNewer, at: block.header };
}

/** Helm has them under `kubernetes`: a block in provider 2, an object in provider 3. */
function addressesIn(provider: Block): Expression[] {
  const nested = attributeOf(provider, "kubernetes");
  if (nested && nested.kind !== "object") return [nested];
  const body = provider.blocks.find(({ type }) => type === "kubernetes") ?? provider;
  return ADDRESS_SETTINGS.flatMap((name) => (nested ? itemOf(nested, name) : attributeOf(body, name)) ?? []);
}

/** Whether a resource's provider certainly talks to the cluster that another resource makes. */
export function talksTo({ provider }: ResourceInstance, { resource, module }: ResourceInstance): boolean {
  const search = new Search(() => undefined);
  for (const address of provider.block ? addressesIn(provider.block) : []) search.follow(provider.module, address);
  const own = [resource.block, ...module.callers.map(({ call }) => call.block)];
  return !search.mayLeadElsewhere && search.blocks.size === 1 && own.some((block) => search.blocks.has(block));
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
      if (search.found.length === 0) return [undefined];
      return search.mayLeadElsewhere ? search.found.map((one) => one && { ...one, isLowerBound: true }) : search.found;
    }),
  );
  const [first] = found;
  if (!first || found.some((other) => other?.version !== first.version)) return undefined;
  return found.find((one) => one?.isLowerBound) ?? first;
}

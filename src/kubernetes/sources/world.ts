import { basename } from "node:path";
import type { Block, Expression } from "../../hcl/ast.js";
import { attributeOf, itemOf } from "../../hcl/walk.js";
import { settledValue } from "../../terraform/evaluate/evaluate.js";
import type { Scope } from "../../terraform/evaluate/scope.js";
import type { ModuleInstance } from "../../terraform/instances/module-instance.js";
import type { ProviderUse } from "../../terraform/instances/providers.js";
import type { ResourceInstance } from "../../terraform/instances/resource-instance.js";
import { providerSource } from "../../terraform/provider-version.js";

/** The settings that choose a cluster, each with the part of its value that other spellings of it share. */
const ADDRESS_SETTINGS = new Map<string, (value: string) => string>([
  ["host", (url) => url.replace(/^https:\/\/|(:443)?\/?$/g, "")],
  ["config_context", (context) => context],
  ["config_path", (path) => basename(path)],
]);

/** Helm has these under `kubernetes`: a block in provider 2, an object in provider 3. */
function settingOf(provider: Block, name: string): Expression | undefined {
  const nested = attributeOf(provider, "kubernetes");
  if (nested?.kind === "object") return itemOf(nested, name);
  return attributeOf(provider.blocks.find(({ type }) => type === "kubernetes") ?? provider, name);
}

function knownSetting(provider: Block, name: string, scope: Scope): string | undefined {
  const expression = settingOf(provider, name);
  const value = expression && settledValue(expression, scope);
  return value?.kind === "string" ? value.value : undefined;
}

function addressesDiffer(providers: readonly [Block, Block], scope: Scope): boolean {
  return [...ADDRESS_SETTINGS].some(([name, essence]) => {
    const [own, other] = providers.map((provider) => knownSetting(provider, name, scope));
    return own && other && essence(own) !== essence(other);
  });
}

/** Kept, since every object of a provider asks. */
const verdictsByModule = new WeakMap<ModuleInstance, Map<Block, boolean>>();

/** Whether a provider is seen to be given another cluster than the Kubernetes provider beside it. */
function pointsElsewhere({ module, alias, block }: ProviderUse): boolean {
  const kubernetes = module.declarations.providers.get(alias ? `kubernetes.${alias}` : "kubernetes");
  if (!block || !kubernetes || block === kubernetes) return false;
  const verdicts = verdictsByModule.get(module) ?? new Map<Block, boolean>();
  const verdict = verdicts.get(block) ?? addressesDiffer([block, kubernetes], module.scope);
  verdictsByModule.set(module, verdicts.set(block, verdict));
  return verdict;
}

/** The Kubernetes, kubectl, Helm and GitOps providers of one module and alias talk to one cluster, unless they show otherwise. */
export function worldOf({ provider }: ResourceInstance): string {
  const { module, name, alias } = provider;
  // A local name of its own is how one provider is configured for a second cluster without an alias.
  const isRenamed =
    !/^(kubernetes|kubectl|helm|kustomization|argocd|flux)$/.test(name) &&
    !providerSource(module.declarations, name).endsWith("-alpha");
  return module.prefix + (isRenamed || pointsElsewhere(provider) ? `${name}.` : "") + alias;
}

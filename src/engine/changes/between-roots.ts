import type { Departure, DepartureOf } from "../../changes/compare.js";
import { identityInCluster } from "../../changes/objects.js";
import { nameKey } from "../../changes/sides.js";
import { relativePath } from "../../files/paths.js";
import { connectionsIn } from "../../kubernetes/connection/providers.js";
import type { HelmRelease } from "../../kubernetes/sources/helm/helm-release.js";
import type { TerraformCluster, TerraformObject } from "../../kubernetes/sources/terraform.js";
import { groupBy } from "../../support/group-by.js";
import type { RootDefinition } from "../roots/definition.js";
import type { RootPair } from "./root-pair.js";

const CLUSTER_SETTINGS = ["host", "config_context", "config_path"];

/** What is kept of a root to tell whether its objects go to another one, or come from there. */
export interface Traffic {
  readonly definition: RootDefinition;
  /** The known settings of its providers, by name. */
  readonly settings: ReadonlyMap<string, string>;
  /** All that the commit has. */
  readonly held: ReadonlySet<string>;
  readonly added: readonly string[];
  /** With whether it stays in the cluster. */
  readonly departed: ReadonlyMap<string, boolean>;
}

/** A variable of one root is not that of another, so only a known name counts. */
function identityAnywhere(thing: TerraformObject | HelmRelease | undefined): string | undefined {
  const isKnown = thing?.name.text !== undefined && thing.namespace.value.kind !== "unknown";
  if (!isKnown || thing.owner.world !== "") return undefined;
  return "origin" in thing ? identityInCluster(thing) : `Helm release ${nameKey(thing.name, thing.namespace)}`;
}

function settingsOf(cluster: TerraformCluster): Map<string, string> {
  const own = connectionsIn(cluster).filter(({ alias, module }) => alias === "" && !module.caller);
  return new Map(
    own.flatMap(({ settings }) =>
      CLUSTER_SETTINGS.flatMap((name) => {
        const { text } = settings.get(name);
        return text === undefined ? [] : [[name, text] as const];
      }),
    ),
  );
}

export function trafficOf(definition: RootDefinition, { root, before, changes }: RootPair): Traffic | undefined {
  const certain = [...changes.objects, ...changes.releases].filter(({ isCertain }) => isCertain);
  const added = certain.flatMap(({ action, after }) => (action === "add" && identityAnywhere(after)) || []);
  const departed = certain.flatMap(({ action, before: old }) => {
    const identity = action === "delete" || action === "leave" ? identityAnywhere(old) : undefined;
    return identity === undefined ? [] : [[identity, action === "leave"] as const];
  });
  if (added.length + departed.length === 0) return undefined;
  const held = new Set([...before.objects(), ...before.releases].flatMap((thing) => identityAnywhere(thing) ?? []));
  return { definition, settings: settingsOf(root.cluster), held, added, departed: new Map(departed) };
}

/** Two roots that have made one and the same object are for two clusters, as those of two environments are. */
function mayShareCluster(a: Traffic, b: Traffic): boolean {
  const isOther = a.definition.directory !== b.definition.directory;
  const [own, other] = [a, b].map(({ definition }) => definition.environment?.name);
  const differs = [...a.settings].some(([name, text]) => (b.settings.get(name) ?? text) !== text);
  return isOther && own === other && !differs && ![...a.held].some((identity) => b.held.has(identity));
}

/** The roots that add an object which another gives up, each with a way to look that up. */
export function receiversAmong(all: readonly Traffic[], cwd: string): Map<RootDefinition, DepartureOf> {
  const departures = groupBy(
    all.flatMap((giver) => [...giver.departed.keys()].map((identity) => ({ giver, identity }))),
    ({ identity }) => identity,
  );
  const receivers = new Map<RootDefinition, DepartureOf>();
  for (const receiver of all) {
    const found = new Map<string | undefined, Departure>();
    for (const identity of receiver.added) {
      const giver = departures.get(identity)?.find((one) => mayShareCluster(one.giver, receiver))?.giver;
      if (giver)
        found.set(identity, {
          root: relativePath(cwd, giver.definition.directory),
          isKept: giver.departed.get(identity) === true,
        });
    }
    if (found.size > 0) receivers.set(receiver.definition, (object) => found.get(identityAnywhere(object)));
  }
  return receivers;
}

import { definitionsOf } from "../../kubernetes/custom/definitions.js";
import { shipsDefinition } from "../../kubernetes/releases/known-charts.js";
import type { Field, HelmRelease, TerraformCluster, TerraformObject } from "../api.js";

export interface Definer {
  readonly source: TerraformObject | HelmRelease;
  readonly at: Field;
}

/** What installs the definition of an object's kind, in the same cluster and the same apply. */
export function definersOf(cluster: TerraformCluster, object: TerraformObject): Definer[] {
  const { group, kind, world } = object;
  if (object.isBuiltIn || group === undefined) return [];
  const definitions = definitionsOf(cluster, object) as readonly TerraformObject[];
  return [
    ...definitions.map((source) => ({ source, at: source.get("spec", "names", "kind") })),
    ...cluster.releases
      .filter((release) => shipsDefinition(release, group, kind))
      .map((source) => ({ source, at: source.root.get("chart") })),
  ].filter(({ source }) => source.world === world);
}

import { contains, type Range } from "../../files/source.js";
import { handoverIn } from "../../kubernetes/model/handover.js";
import type { TerraformCluster } from "../../kubernetes/sources/terraform.js";
import { modulesIn } from "../../terraform/load/module-tree.js";
import { isYamlFile } from "../roots/by-hand.js";
import type { Notice } from "../roots/not-checked.js";

function overlap(a: Range, b: Range): boolean {
  return a.file.path === b.file.path && a.start < b.end && b.start < a.end;
}

/** Tells whether a suppression comment with some scope may be there for a finding that this run could not see. */
export function neededUnseen(
  cluster: TerraformCluster,
  skips: readonly Notice[],
  hasErrors: boolean,
): (scope: Range) => boolean {
  const { isWhole, run, tree } = cluster.configuration;
  // While a file is half typed, any finding may be missing.
  const isBroken =
    hasErrors ||
    !isWhole ||
    run.faults.length > 0 ||
    handoverIn(cluster.configuration)?.hasFailures === true ||
    cluster.whole.charts.some(({ fault, rendering }) => fault ?? rendering?.failures.length);
  return (scope) => {
    if (isBroken || skips.some(({ kind, at }) => kind === "module" && overlap(scope, at))) return true;
    // In YAML, a comment may be for a chart or a base that was not seen.
    if (isYamlFile(scope.file.path) && skips.some(({ kind, instance }) => kind && !instance && kind !== "module"))
      return true;
    const unseen = skips.flatMap(({ kind, instance }) => (kind !== "gitops" && instance?.resource.block) || []);
    // Outside the blocks that were checked, a comment may be on a value, a file or a module call that leads to another.
    const isOnCheckedBlock = (): boolean =>
      modulesIn(tree).some(({ resources }) =>
        resources.some(({ block }) => overlap(scope, block) && !unseen.some((other) => contains(other, block))),
      );
    return unseen.some((block) => overlap(scope, block)) || (unseen.length > 0 && !isOnCheckedBlock());
  };
}

import type { Range } from "../../files/source.js";
import { LIMITS } from "../../support/limits.js";
import type { Cluster } from "../model/cluster.js";
import { renderedBy } from "../origins/origin.js";
import { verdictsIn } from "./evaluate.js";

/** An expression of a policy that no plan or apply would let tfkubelint evaluate. */
export interface UnevaluatedPolicy {
  /** The policy's name. */
  readonly policy: string;
  /** The expression. */
  readonly at: Range;
  /** Follows "the policy is not evaluated: ". */
  readonly cause: string;
  readonly cure: string;
  /** A chart installs the policy, so the user may be unable to change it. */
  readonly isFromChart: boolean;
}

const TOO_COSTLY = {
  cause: `its cost is past the limit of ${LIMITS.celSteps}`,
  cure: "make its loops shorter, or split it into several expressions",
};

/**
 * The expressions that leave the verdict on some object of a root open, each once for each cause.
 * One that merely depends on a value that is unknown before the apply is not among them.
 */
export function unevaluatedPolicies(cluster: Cluster): UnevaluatedPolicy[] {
  const found = new Map<string, UnevaluatedPolicy>();
  for (const { policy, open } of verdictsIn(cluster)) {
    for (const { expression, stop } of open.filter((one) => one.stop.kind !== "unknown")) {
      const { cause, cure } = stop.kind === "limit" ? TOO_COSTLY : stop;
      const [at, isFromChart] = [expression.range, renderedBy(policy.root) !== undefined];
      found.set([policy.name, ...expression.path, cause].join(" "), {
        policy: policy.name,
        at,
        cause,
        cure,
        isFromChart,
      });
    }
  }
  return [...found.values()];
}

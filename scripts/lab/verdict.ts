import type { Outcome } from "./run.js";
import type { Workspace } from "./terraform.js";

export const VERDICTS = [
  "validate fails",
  "plan fails",
  "apply fails",
  "applies, then plan fails",
  "applies, then drifts",
  "applies and settles",
] as const;
export type Verdict = (typeof VERDICTS)[number];

export interface Trial {
  readonly verdict: Verdict;
  /** Terraform's error, or the plan that is not empty. */
  readonly detail: string;
}

const PLAN_HAS_CHANGES = 2;

function failed(verdict: Verdict, outcome: Outcome): Trial {
  return { verdict, detail: outcome.stderr.trim() };
}

/** Plans, applies and plans again, and says how far that got. */
export async function tryApply({ terraform }: Workspace): Promise<Trial> {
  const plan = await terraform("plan", "-out=lab.tfplan");
  if (plan.code !== 0) {
    // A plan validates too, so only a failed one needs telling apart.
    const validation = await terraform("validate");
    return validation.code === 0 ? failed("plan fails", plan) : failed("validate fails", validation);
  }
  const apply = await terraform("apply", "lab.tfplan");
  if (apply.code !== 0) return failed("apply fails", apply);
  const again = await terraform("plan", "-detailed-exitcode");
  if (again.code === PLAN_HAS_CHANGES) return { verdict: "applies, then drifts", detail: again.stdout.trim() };
  return again.code === 0 ? { verdict: "applies and settles", detail: "" } : failed("applies, then plan fails", again);
}

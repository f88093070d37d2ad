import fs from "node:fs";
import { causeOf, type FileSystem } from "../../files/file-system.js";
import { LimitError, LIMITS } from "../../support/limits.js";
import type { Planned } from "../../terraform/instances/planned.js";
import { parsePlan, type Plan } from "../../terraform/plan/plan-file.js";
import { PlanValues } from "../../terraform/plan/plan-values.js";
import { UsageError } from "../result.js";

/** Names a plan in a root's definition, and holds none of its values. */
export interface PlanFile {
  readonly file: string;
  readonly digest: string;
}

const plans = new WeakMap<PlanFile, Plan>();
/** One command may open its project several times. */
let last: { readonly stamp: string; readonly plan: WeakRef<Plan> } | undefined;

/** A plan may be far larger than any other file that we read. */
function fromDisk(file: string): Plan {
  const stats = fs.statSync(file);
  if (!stats.isFile()) throw new Error("it is not a regular file");
  if (stats.size > LIMITS.planBytes) throw new LimitError("its size in bytes", LIMITS.planBytes);
  const stamp = [file, stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join();
  const plan = (last?.stamp === stamp ? last.plan.deref() : undefined) ?? parsePlan(fs.readFileSync(file));
  last = { stamp, plan: new WeakRef(plan) };
  return plan;
}

/** Throws a `UsageError` that starts with `shown`. */
export function readPlan(file: string, shown: string, files?: FileSystem): { plan: Plan; name: PlanFile } {
  try {
    const plan = files ? parsePlan(files.read(file)) : fromDisk(file);
    const name = { file, digest: plan.digest };
    plans.set(name, plan);
    return { plan, name };
  } catch (error) {
    throw new UsageError(`${shown}: cannot be used as a plan: ${causeOf(error)}`);
  }
}

/** Another thread has only the name, and reads the file again. */
export function valuesOf(name: PlanFile): Planned {
  const plan = plans.get(name) ?? readPlan(name.file, name.file).plan;
  if (plan.digest !== name.digest) throw new UsageError(`${name.file}: the plan changed during the run`);
  plans.set(name, plan);
  return new PlanValues(plan);
}

import { mergeRemarks } from "./findings/merge.js";
import type { LintOptions } from "./options.js";
import type { Location, Remark } from "./result.js";
import { SNAPSHOT } from "./roots/tasks.js";
import type { Rule } from "./rule.js";
import { loadProblems } from "./run/load-problems.js";
import { openForOnePass } from "./run/project.js";
import { workOnRoots } from "./run/schedule.js";
import type { StartThreads } from "./run/threads.js";
import { type Notation, type Plain, plainOf } from "./snapshot/fields.js";
import type { Snapshot, ThingSnapshot } from "./snapshot/snapshot.js";
import { afterFetch } from "./unchecked.js";

export interface RenderOptions extends LintOptions {
  readonly unknowns?: Notation;
}

export interface RenderedSource {
  /** The instance's address in its root module. */
  readonly address: string;
  /** The root module's folder. */
  readonly root: string;
  readonly varFile?: string;
  readonly workspace?: string;
  readonly location: Location;
  /** Whether it exists depends on something that is not known. */
  readonly conditional: boolean;
  /** The variables whose defaults stand in it. */
  readonly assumptions: readonly string[];
}

export interface RenderedObject extends RenderedSource {
  readonly manifest: Plain;
  /** For an object of a Helm release: the file of the chart that gives it. */
  readonly template?: string;
}

export interface RenderedRelease extends RenderedSource {
  readonly release: Plain;
}

export interface RenderResult {
  readonly objects: readonly RenderedObject[];
  readonly releases: readonly RenderedRelease[];
  readonly errors: readonly Remark[];
  readonly skipped: readonly Remark[];
  readonly inferred?: readonly Remark[];
}

function sourceOf(
  { root, varFile, workspace }: Snapshot,
  { owner, isConditional, assumptions }: ThingSnapshot,
): RenderedSource {
  return {
    address: owner.address,
    root,
    varFile,
    workspace,
    location: owner.location,
    conditional: isConditional,
    assumptions,
  };
}

export async function renderProject(
  options: RenderOptions,
  rules: readonly Rule[],
  startThreads?: StartThreads,
): Promise<RenderResult> {
  const { unknowns = "text" } = options;
  const project = openForOnePass(options, rules);
  const snapshots = (await workOnRoots(project, SNAPSHOT, rules, options, { startThreads })).map(
    ({ value }) => value.result,
  );
  const inferred = mergeRemarks(snapshots.flatMap((snapshot) => snapshot.inferred));
  return {
    ...(inferred.length > 0 && { inferred }),
    objects: snapshots.flatMap((snapshot) =>
      snapshot.objects.map((object) => ({
        ...sourceOf(snapshot, object),
        manifest: plainOf(object.fields, unknowns),
        template: object.template,
      })),
    ),
    releases: snapshots.flatMap((snapshot) =>
      snapshot.releases.map((release) => ({
        ...sourceOf(snapshot, release),
        release: plainOf(release.fields, unknowns),
      })),
    ),
    errors: mergeRemarks([...(await loadProblems(project, true)), ...snapshots.flatMap(({ errors }) => errors)]),
    // An object is rendered whether or not its fields can be checked.
    skipped: mergeRemarks(
      snapshots
        .flatMap(({ skipped }) => skipped)
        .filter(({ kind }) => kind !== "custom-resource" && kind !== "kubernetes-version")
        .map((remark) => (options.hasFetched ? afterFetch(remark) : remark)),
    ),
  };
}

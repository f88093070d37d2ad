import type { DiffResult } from "./engine/changes/diff-result.js";
import { diffProject } from "./engine/changes/diff.js";
import type { LintOptions } from "./engine/options.js";
import { withOwnRules } from "./engine/own-rules.js";
import { type RenderOptions, renderProject, type RenderResult } from "./engine/render.js";
import type { LintResult } from "./engine/result.js";
import type { RuleInfo } from "./engine/rule.js";
import { lintProject } from "./engine/run/lint.js";
import { RULES } from "./rules/index.js";

export { baselineOf } from "./engine/baseline/baseline-file.js";
export type { DefinitionDiff, DiffResult, FieldDiff, ObjectDiff } from "./engine/changes/diff-result.js";
export type { Notation } from "./engine/snapshot/fields.js";
export type { LintOptions } from "./engine/options.js";
export type { RenderedObject, RenderedRelease, RenderResult } from "./engine/render.js";
export type { Annotation, Edit, Finding, Fix, Level, LintResult, Location, Remark, Summary } from "./engine/result.js";
export type { BaselineEntry, BaselineOutcome } from "./engine/result.js";
export { UsageError } from "./engine/result.js";
export type { RuleInfo } from "./engine/rule.js";
export { type DirectoryEntry, disk, type FileSystem } from "./files/file-system.js";
export { overlay } from "./files/memory-file-system.js";

/** Every rule, in the order of their ids. */
export const rules: readonly RuleInfo[] = withOwnRules(RULES)
  .map(({ id, summary, level, fixable = false, group, idPrefix }) => ({ id, summary, level, fixable, group, idPrefix }))
  .sort((a, b) => (a.id < b.id ? -1 : 1));

/** Lints the Terraform under some paths. Rejects with a `UsageError` when the run cannot start. */
export function lint(options: LintOptions = {}): Promise<LintResult> {
  return lintProject(options, RULES);
}

/** The Kubernetes objects that the Terraform under some paths would make, as far as they can be known. */
export function render(options: RenderOptions = {}): Promise<RenderResult> {
  return renderProject(options, RULES);
}

/** What the working tree adds, updates, replaces or deletes, against the commit in `since`. Default: `HEAD`. */
export function diff(options: LintOptions = {}): Promise<DiffResult> {
  return diffProject(options, RULES);
}

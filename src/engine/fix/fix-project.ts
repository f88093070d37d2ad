import path from "node:path";
import { disk } from "../../files/file-system.js";
import type { LintOptions } from "../options.js";
import type { Finding, Fix, LintResult, Remark } from "../result.js";
import type { Rule } from "../rule.js";
import { resolvePaths } from "../run/given-paths.js";
import { lintProject } from "../run/lint.js";
import { openGivenPaths } from "../run/project.js";
import { Changes } from "./changes.js";
import { applyPass, FixChooser } from "./choose-fixes.js";
import { keyOfFix, type Objection } from "./trial.js";
import { isWritable } from "./writable.js";

const MOST_PASSES = 25;

export interface FixOutcome {
  /** Not written yet. */
  readonly changes: Changes;
  readonly fixed: number;
  /** The findings whose fixes did not pass their trial, each with the reason. */
  readonly declined: readonly Remark[];
  /** What is left. */
  readonly result: LintResult;
}

/** The summary must not offer a fix that has just been declined. */
function afterTrial(finding: Finding, objection: Objection | undefined): Finding {
  const { fix } = finding;
  return fix && objection ? { ...finding, fix: objection.isOnlyUnsafe ? { ...fix, safe: false } : undefined } : finding;
}

/** Fixes and lints in turn, in memory, until no fix is left. */
export async function fixProject(
  options: LintOptions,
  rules: readonly Rule[],
  takesUnsafe: boolean,
): Promise<FixOutcome> {
  const changes = new Changes(options.fileSystem ?? disk, resolvePaths(options).cwd);
  const inMemory = { ...options, fileSystem: changes.fileSystem };
  const project = openGivenPaths(inMemory, rules);
  const first = await lintProject(inMemory, rules);
  const broken = new Set(first.errors.flatMap(({ location, kind }) => (kind ? [] : location.file)));
  const isTaken = ({ safe, edits }: Fix): boolean =>
    (safe || takesUnsafe) &&
    edits.every(({ file }) => !broken.has(file) && isWritable(project, path.resolve(project.cwd, file)));

  const chooser = new FixChooser(project, rules, takesUnsafe);
  let result = first;
  let fixed = 0;
  for (let pass = 0; pass < MOST_PASSES; pass += 1) {
    const { length } = applyPass(
      chooser.choose(result.findings.flatMap(({ fix }) => fix ?? []).filter(isTaken)),
      changes,
    );
    if (length === 0) break;
    fixed += length;
    result = await lintProject(inMemory, rules);
    changes.check(first, result, rules);
  }
  const objectionTo = ({ fix }: Finding): Objection | undefined => fix && chooser.objections.get(keyOfFix(fix));
  const declined = result.findings.flatMap((finding) => {
    const objection = objectionTo(finding);
    return objection
      ? { location: finding.location, message: `${finding.rule} is not fixed: ${objection.reason}` }
      : [];
  });
  const findings = result.findings.map((finding) => afterTrial(finding, objectionTo(finding)));
  return { changes, fixed, declined, result: { ...result, findings } };
}

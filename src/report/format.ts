import type { LintResult } from "../engine/result.js";
import type { RuleInfo } from "../engine/rule.js";

export interface ReportContext {
  readonly rules: readonly RuleInfo[];
  readonly colour: boolean;
  /** Tells the user something about the report, outside it. */
  readonly warn: (message: string) => void;
}

export type Format = (result: LintResult, context: ReportContext) => string;

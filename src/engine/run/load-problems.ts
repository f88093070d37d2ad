import { parse } from "@cdktf/hcl2json";
import type { LoadProblem } from "../../terraform/load/loader.js";
import { locationOf } from "../findings/locations.js";
import type { Remark } from "../result.js";
import type { Project } from "./project.js";

// HashiCorp's parser is slow, and its stack overflows on deep nesting.
const LONGEST_TO_CONFIRM = 200_000;
const MOST_TO_CONFIRM = 20;

/** The summary of Terraform's own diagnostic. Its detail is left out, since that can quote the file. */
async function terraformVerdict({ at: { file }, isSyntax }: LoadProblem): Promise<string> {
  if (!isSyntax || file.path.endsWith(".json") || file.text.length > LONGEST_TO_CONFIRM) return "";
  try {
    await parse("file", file.text);
    return " (Terraform's own parser accepts this file, so this is a bug in tfkubelint)";
  } catch (error) {
    const summary = /file:[\d,-]+: ([A-Z][\w '-]*);/.exec(String(error))?.[1];
    return summary ? ` (Terraform: ${summary})` : "";
  }
}

/** The files that could not be read or parsed, each with its place and cause. */
export async function loadProblems({ loader, settings, cwd }: Project, confirms: boolean): Promise<Remark[]> {
  const problems = [...loader.problems]
    .filter(([file]) => !settings.isExcluded(file))
    .sort(([a], [b]) => (a < b ? -1 : 1));
  const remarks: Remark[] = [];
  for (const [, problem] of problems) {
    const verdict = confirms && remarks.length < MOST_TO_CONFIRM ? await terraformVerdict(problem) : "";
    remarks.push({ location: locationOf(problem.at, cwd), message: problem.message + verdict });
  }
  return remarks;
}

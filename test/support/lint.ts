import path from "node:path";
import { type Finding, lint, type LintOptions, overlay } from "../../src/index.js";
import { pageNameOf } from "../../src/report/rule-page.js";

export const PROJECT = path.resolve("/project");

export type Files = string | Record<string, string>;

/** Options for a project that is only in memory. A lone text is its main.tf. */
export function project(files: Files, options: LintOptions = {}): LintOptions {
  const entries = Object.entries(typeof files === "string" ? { "main.tf": files } : files);
  const fileSystem = overlay(new Map(entries.map(([name, text]) => [path.join(PROJECT, name), text])));
  return { cwd: PROJECT, fileSystem, ...options };
}

export function lintFiles(files: Files, options?: LintOptions) {
  return lint(project(files, options));
}

/** The findings of one rule. It throws if the input does not parse or a rule fails, so that silence means something. */
export async function findingsOf(rule: string, files: Files, options?: LintOptions): Promise<Finding[]> {
  const { findings, errors } = await lintFiles(files, options);
  if (errors.length > 0) throw new Error(JSON.stringify(errors));
  return findings.filter((finding) => pageNameOf(finding.rule) === rule);
}

export async function levelsOf(rule: string, files: Files, options?: LintOptions) {
  return (await findingsOf(rule, files, options)).map(({ level }) => level);
}

export function requiring(version: string, name = "kubernetes") {
  return `terraform {\n  required_providers {\n    ${name} = { source = "hashicorp/${name}", version = "${version}" }\n  }\n}\n`;
}

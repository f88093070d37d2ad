import { gzipSync } from "node:zlib";
import type * as Sarif from "sarif";
import type { Edit, Finding, Level, LintResult, Location, Remark } from "../engine/result.js";
import type { RuleInfo } from "../engine/rule.js";
import { POLICY_PREFIX } from "../kubernetes/policies/policies.js";
import { groupBy } from "../support/group-by.js";
import { version } from "../support/version.js";
import type { ReportContext } from "./format.js";
import { printableJson } from "./json.js";
import { notCheckedCounts, notCheckedLines, notCheckedThings } from "./not-checked.js";
import { repositoryPath } from "./paths.js";
import { rulePage } from "./rule-page.js";
import { bySeverity, messageOf } from "./text.js";

// GitHub refuses an upload past any of these.
const MOST_RESULTS = 25_000;
const MOST_LOCATIONS = 1_000;
const MOST_GZIPPED_BYTES = 10_000_000;

const SEVERITIES: Readonly<Record<Level, string>> = { error: "error", warning: "warning", note: "recommendation" };

/** In a SARIF message, brackets make links and braces placeholders. */
function literal(text: string): string {
  return text.replace(/[\\[\]]/g, "\\$&").replace(/[{}]/g, "$&$&");
}

function artifact(file: string, result: LintResult): Sarif.ArtifactLocation {
  return { uri: repositoryPath(file, result).split("/").map(encodeURIComponent).join("/") };
}

function region({ line, column, endLine, endColumn }: Location): Sarif.Region {
  return { startLine: line, startColumn: column, endLine, endColumn };
}

function located(location: Location, result: LintResult): Sarif.Location {
  return { physicalLocation: { artifactLocation: artifact(location.file, result), region: region(location) } };
}

function descriptor({ id, summary, level }: RuleInfo): Sarif.ReportingDescriptor {
  const page = rulePage(id);
  return {
    id,
    name: id.replace(/(?:^|[-/.])(\w)/g, (_, letter: string) => letter.toUpperCase()),
    shortDescription: { text: `${summary}.` },
    fullDescription: { text: (page.split(/\r?\n\r?\n/)[1] ?? summary).replace(/\s+/g, " ").slice(0, 1024) },
    help: { text: page, markdown: page },
    defaultConfiguration: { level },
    properties: {
      tags: ["correctness", "kubernetes", "terraform"],
      precision: "very-high",
      "problem.severity": SEVERITIES[level],
    },
  };
}

function changes(edits: readonly Edit[], result: LintResult): Sarif.ArtifactChange[] {
  return [...groupBy(edits, ({ file }) => file)].map(([file, inFile]) => ({
    artifactLocation: artifact(file, result),
    replacements: inFile.map((edit) => ({ deletedRegion: region(edit), insertedContent: { text: edit.text } })),
  }));
}

function resultOf(finding: Finding, result: LintResult, rules: readonly RuleInfo[]): Sarif.Result {
  const { rule, level, help, fix } = finding;
  const related = finding.related.slice(0, MOST_LOCATIONS - 1);
  const links = related.map(({ label = "here" }, index) => `[${literal(label)}](${index + 1})`);
  return {
    ruleId: rule,
    ruleIndex: rules.findIndex(({ id }) => id === rule),
    level,
    message: {
      text: [
        `${literal(messageOf(finding))}.`,
        ...(links.length > 0 ? [`See: ${links.join("; ")}.`] : []),
        `Help: ${literal(help)}`,
      ].join("\n"),
    },
    locations: [located(finding.location, result)],
    relatedLocations:
      related.length > 0
        ? related.map((other, index) => ({
            id: index + 1,
            ...located(other, result),
            message: { text: literal(other.label ?? "here") },
          }))
        : undefined,
    fixes: fix && [
      {
        description: { text: literal(fix.title) },
        artifactChanges: changes(fix.edits, result),
        properties: { safe: fix.safe },
      },
    ],
  };
}

function logOf(result: LintResult, rules: readonly RuleInfo[], notice?: string): string {
  const notification = ({ location, message }: Remark, level: Level): Sarif.Notification => ({
    level,
    message: { text: literal(message) },
    locations: [located(location, result)],
  });
  const log: Sarif.Log = {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: {
          driver: { name: "tfkubelint", version: version(), semanticVersion: version(), rules: rules.map(descriptor) },
        },
        columnKind: "utf16CodeUnits",
        invocations: [
          {
            executionSuccessful: result.errors.length === 0,
            toolExecutionNotifications: [
              ...result.errors.map((error) => notification(error, "error")),
              ...(notice ? [{ level: "warning" as const, message: { text: notice } }] : []),
              ...notCheckedLines(result).map((text) => ({ level: "note" as const, message: { text } })),
              ...notCheckedThings(result)
                .slice(0, MOST_LOCATIONS)
                .map((thing) => notification(thing, "note")),
            ],
            properties: { notChecked: notCheckedCounts(result) },
          },
        ],
        results: result.findings.map((finding) => resultOf(finding, result, rules)),
      },
    ],
  };
  return printableJson(log);
}

/** Each of a team's policies that has a finding is a rule of its own. */
function policyRules(findings: readonly Finding[]): RuleInfo[] {
  const levels = new Map(
    bySeverity(findings)
      .reverse()
      .map(({ rule, level }) => [rule, level]),
  );
  return [...levels]
    .filter(([id]) => id.startsWith(POLICY_PREFIX))
    .map(([id, level]) => ({ id, level, summary: `An object must meet the policy ${id.slice(POLICY_PREFIX.length)}` }));
}

function fitsGitHub(log: string): boolean {
  return Buffer.byteLength(log) <= MOST_GZIPPED_BYTES || gzipSync(log).length <= MOST_GZIPPED_BYTES;
}

/** Past GitHub's limits, it keeps the most severe findings and says so. */
export function sarif(result: LintResult, { rules: builtIn, warn }: ReportContext): string {
  const { findings } = result;
  const rules = [...builtIn, ...policyRules(findings)];
  for (let most = Math.min(findings.length, MOST_RESULTS); ; most = Math.floor(most * 0.75)) {
    const notice =
      most < findings.length
        ? `The SARIF report holds the ${most} most severe of ${findings.length} findings, to stay within GitHub's limits.`
        : undefined;
    const log = logOf(notice ? { ...result, findings: bySeverity(findings).slice(0, most) } : result, rules, notice);
    if (most > 0 && !fitsGitHub(log)) continue;
    if (notice) warn(notice);
    return log;
  }
}

import path from "node:path";
import type * as Sarif from "sarif";
import type { Edit, Finding, Level, LintResult, Location, Remark } from "../engine/result.js";
import type { RuleInfo } from "../engine/rule.js";
import { groupBy } from "../kubernetes/cluster.js";
import { relativePath } from "../terraform/load/paths.js";
import { version } from "../version.js";
import type { ReportContext } from "./format.js";
import { printableJson } from "./json.js";
import { rulePage } from "./rule-page.js";
import { messageOf } from "./text.js";

const SEVERITIES: Readonly<Record<Level, string>> = { error: "error", warning: "warning", note: "recommendation" };

/** In a SARIF message, brackets make links and braces placeholders. */
function literal(text: string): string {
  return text.replace(/[\\[\]]/g, "\\$&").replace(/[{}]/g, "$&$&");
}

/** GitHub reads paths from the top of the repository, wherever the tool was started. */
function artifact(file: string, { cwd, repository }: LintResult): Sarif.ArtifactLocation {
  return { uri: relativePath(repository, path.resolve(cwd, file)).split("/").map(encodeURIComponent).join("/") };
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
    name: id.replace(/(?:^|-)(\w)/g, (_, letter: string) => letter.toUpperCase()),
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
  const { rule, level, related, help, fix } = finding;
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

export function sarif(result: LintResult, { rules }: ReportContext): string {
  const notification = ({ location, message }: Remark): Sarif.Notification => ({
    level: "error",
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
            toolExecutionNotifications: result.errors.map(notification),
          },
        ],
        results: result.findings.map((finding) => resultOf(finding, result, rules)),
      },
    ],
  };
  return printableJson(log);
}

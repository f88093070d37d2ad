import { type Diagnostic, DiagnosticSeverity } from "vscode-languageserver/node.js";
import type { Finding, Level, Remark } from "../engine/result.js";
import { printable } from "../report/escape.js";
import { NOT_CHECKED } from "../report/not-checked.js";
import { pageNameOf, rulePage, rulePagePath } from "../report/rule-page.js";
import { messageOf } from "../report/text.js";
import { uriOf } from "./buffers.js";
import { type Places, rangeOf, remembered } from "./places.js";
import type { Session } from "./session.js";

const SOURCE = "tfkubelint";

const SEVERITIES: Readonly<Record<Level, DiagnosticSeverity>> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  note: DiagnosticSeverity.Information,
};

const links = new Map<string, Diagnostic["codeDescription"]>();

/** The VS Code extension keeps all pages in one file, so there the link needs a line. */
function linkToPage(rule: string): Diagnostic["codeDescription"] {
  const file = rulePagePath(rule);
  if (file === undefined) return undefined;
  const index = rulePage(rule)
    .split("\n")
    .indexOf(`# ${pageNameOf(rule)}`);
  return { href: uriOf(file) + (index > 0 ? `#L${index + 1}` : "") };
}

export function diagnosticOf(finding: Finding, cwd: string, places: Places): Diagnostic {
  return {
    range: places.locate(finding.location, cwd).range,
    severity: SEVERITIES[finding.level],
    source: SOURCE,
    code: finding.rule,
    codeDescription: remembered(links, finding.rule, () => linkToPage(finding.rule)),
    message: [messageOf(finding), ...`help: ${finding.help}`.split("\n")].map(printable).join("\n"),
    relatedInformation: finding.related.map((other) => ({
      location: places.locate(other, cwd),
      message: printable(other.label ?? "see here"),
    })),
  };
}

function errorOf({ location, message }: Remark): Diagnostic {
  return { range: rangeOf(location), severity: DiagnosticSeverity.Error, source: SOURCE, message: printable(message) };
}

function notCheckedOf({ location, message, kind }: Remark, cwd: string, places: Places): Diagnostic {
  // A repository may call hundreds of remote modules. A hint is shown in the file, and not among the problems.
  const severity = kind === "module" ? DiagnosticSeverity.Hint : DiagnosticSeverity.Information;
  const { range } = places.locate(location, cwd);
  return { range, severity, source: SOURCE, code: NOT_CHECKED, message: printable(message) };
}

/** By URI. A finding of two workspace folders is listed once. `known` has the diagnostics of unchanged findings. */
export function diagnosticsOf(
  session: Session,
  places: Places,
  known: WeakMap<object, Diagnostic>,
): Map<string, Diagnostic[]> {
  const byFile = new Map<string, Map<string, Diagnostic>>();
  const add = (file: string, diagnostic: Diagnostic): void => {
    const { line, character } = diagnostic.range.start;
    byFile.set(
      file,
      (byFile.get(file) ?? new Map<string, Diagnostic>()).set(`${line}:${character}:${diagnostic.message}`, diagnostic),
    );
  };
  const convert = (item: Finding | Remark, cwd: string): Diagnostic => {
    if ("rule" in item) return diagnosticOf(item, cwd, places);
    return item.kind ? notCheckedOf(item, cwd, places) : errorOf(item);
  };
  for (const [file, { error }] of session.buffers.halfTyped) add(file, errorOf(error));
  for (const target of session.all) {
    for (const item of [...target.errors, ...target.findings, ...target.notChecked]) {
      const file = places.pathOf(item.location, target.cwd);
      if (!session.reportsOn(target, file)) continue;
      const diagnostic = known.get(item) ?? convert(item, target.cwd);
      known.set(item, diagnostic);
      add(file, diagnostic);
    }
  }
  return new Map([...byFile].map(([file, diagnostics]) => [places.uri(file), [...diagnostics.values()]]));
}

import { codeDigestOf } from "../engine/baseline/fingerprint.js";
import type { Level, LintResult, Location } from "../engine/result.js";
import { digestOf } from "../support/digest.js";
import { printableJson } from "./json.js";
import { NOT_CHECKED, notCheckedThings } from "./not-checked.js";
import { repositoryPath } from "./paths.js";
import { INCOMPLETE, messageOf } from "./text.js";

const SEVERITIES: Readonly<Record<Level, string>> = { error: "critical", warning: "major", note: "minor" };

/** A Code Quality report. GitLab compares branches by fingerprint, so one is unique and holds no line number. */
export function gitlab(result: LintResult): string {
  const occurrences = new Map<string, number>();
  function issue(check: string, severity: string, description: string, place: Location, identity: string): object {
    const path = repositoryPath(place.file, result);
    const key = [check, path, identity].join("\0");
    const occurrence = (occurrences.get(key) ?? 0) + 1;
    occurrences.set(key, occurrence);
    return {
      description,
      check_name: check,
      fingerprint: digestOf(`${key}\0${occurrence}`),
      severity,
      location: { path, lines: { begin: place.line, end: place.endLine } },
    };
  }
  return printableJson([
    ...result.errors.map(({ location, message }) => issue(INCOMPLETE, "blocker", message, location, "")),
    ...result.findings.map((finding) => {
      const identity = `${finding.resource ?? ""} ${codeDigestOf(finding)}`;
      return issue(finding.rule, SEVERITIES[finding.level], messageOf(finding), finding.location, identity);
    }),
    ...notCheckedThings(result).map(({ location, message }) => issue(NOT_CHECKED, "info", message, location, message)),
  ]);
}

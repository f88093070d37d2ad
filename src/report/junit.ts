import XmlBuilder from "fast-xml-builder";
import type { LintResult, Location } from "../engine/result.js";
import { groupBy } from "../support/group-by.js";
import { logLine } from "./escape.js";
import { NOT_CHECKED, notCheckedThings } from "./not-checked.js";
import { repositoryPath } from "./paths.js";
import { detailLines, INCOMPLETE, messageOf } from "./text.js";

interface Case {
  readonly rule: string;
  readonly location: Location;
  readonly element: "failure" | "error" | "skipped";
  readonly level: string;
  readonly message: string;
  readonly lines: readonly string[];
}

function tally(cases: readonly Case[]): object {
  const number = (wanted: Case["element"]): number => cases.filter(({ element }) => element === wanted).length;
  const skipped = number("skipped") > 0 && { "@skipped": number("skipped") };
  return {
    "@tests": Math.max(1, cases.length),
    "@failures": number("failure"),
    "@errors": number("error"),
    ...skipped,
  };
}

function suite(file: string, cases: readonly Case[]): object {
  return {
    "@name": file,
    ...tally(cases),
    testcase: cases.map(({ rule, location: { line, column }, element, level, message, lines }) => ({
      "@name": `${rule} at ${line}:${column}`,
      "@classname": file,
      "@file": file,
      "@line": line,
      [element]: {
        ...(element !== "skipped" && { "@type": level }),
        "@message": logLine(message),
        "#text": lines.join("\n"),
      },
    })),
  };
}

/** A suite for each file, with a failed test for each finding, an erring one for each error, and a skipped one for each thing not checked. */
export function junit(result: LintResult): string {
  const pathOf = (file: string): string => repositoryPath(file, result);
  const cases = [
    ...result.errors.map(({ location, message }): Case => ({
      rule: INCOMPLETE,
      location,
      element: "error",
      level: "error",
      message,
      lines: [logLine(message)],
    })),
    ...result.findings.map((finding): Case => ({
      ...finding,
      element: "failure",
      message: messageOf(finding),
      lines: detailLines(finding, pathOf),
    })),
    ...notCheckedThings(result).map(({ location, message }): Case => ({
      rule: NOT_CHECKED,
      location,
      element: "skipped",
      level: "note",
      message,
      lines: [],
    })),
  ];
  const suites = [...groupBy(cases, ({ location }) => logLine(pathOf(location.file)))].map(([file, own]) =>
    suite(file, own),
  );
  // Jenkins and others fail a report that has no test.
  const passed = {
    "@name": "tfkubelint",
    ...tally([]),
    testcase: { "@name": "no findings", "@classname": "tfkubelint" },
  };
  const xml = new XmlBuilder({
    ignoreAttributes: false,
    attributeNamePrefix: "@",
    format: true,
    suppressEmptyNode: true,
    suppressBooleanAttributes: false,
  }).build({
    "?xml": { "@version": "1.0", "@encoding": "UTF-8" },
    testsuites: { "@name": "tfkubelint", ...tally(cases), testsuite: suites.length > 0 ? suites : passed },
  });
  // XML cannot hold these two characters, even escaped.
  return xml.replace(/[\ufffe\uffff]/g, "\ufffd");
}

import { lineAround, type Range, type SourceFile } from "../../files/source.js";
import { globTest } from "./glob.js";

/** Helm's own rule, which comes after the chart's. */
const HIDDEN_TEMPLATES = "templates/.?*";

/** Helm tries each rule with Go's `filepath.Match`, which gets as far as the first `*` after some other character. */
const WELL_FORMED = /^\*?(?:[^[\\*]|\\.|\[\^?(?:(?:[^\]\\-]|\\.)(?:-(?:[^\]\\-]|\\.))?)+\])*(?:\*|$)/;

/** The first rule that Helm refuses. */
export function ignoreFault(file: SourceFile): { problem: string; at: Range } | undefined {
  for (const { 0: line, index } of file.text.matchAll(/[^\n]+/g)) {
    const rule = line.trim();
    if (rule.startsWith("#") || (!rule.includes("**") && WELL_FORMED.test(rule))) continue;
    const problem = rule.includes("**")
      ? `${rule} holds **, which Helm does not support`
      : `${rule} is no valid pattern`;
    return { problem, at: lineAround(file, index) };
  }
  return undefined;
}

/** Unlike .gitignore, the first rule that decides wins, and `!` ignores whatever does not match. */
export function ignoreTest(text: string): (name: string, isDirectory: boolean) => boolean {
  const rules = [...text.split("\n"), HIDDEN_TEMPLATES]
    .map((line) => line.trim())
    .filter((line) => /^[^#]/.test(line) && !/^!?\/*$/.test(line))
    .map((line) => {
      const pattern = line.replace(/^!/, "").replace(/\/$/, "");
      const matches = globTest(pattern.replace(/^\//, ""));
      return {
        isNegated: line.startsWith("!"),
        onlyFolders: line.endsWith("/"),
        byPath: pattern.includes("/"),
        matches,
      };
    });
  return (name, isDirectory) => {
    const base = name.slice(name.lastIndexOf("/") + 1);
    return rules.some(
      ({ isNegated, onlyFolders, byPath, matches }) =>
        ((isDirectory || !onlyFolders) && matches(byPath ? name : base)) !== isNegated,
    );
  };
}

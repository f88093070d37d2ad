import { type StructuredPatch, structuredPatch, formatPatch, FILE_HEADERS_ONLY } from "diff";
import { readSource } from "../../files/file-system.js";
import { relativePath } from "../../files/paths.js";
import type { Changes } from "../fix/changes.js";
import type { LintOptions } from "../options.js";
import { rootsOf } from "../roots/root.js";
import type { RuleInfo } from "../rule.js";
import { openProject, type Project } from "../run/project.js";
import { maskOf, starred } from "./mask.js";

/** `git apply` needs one line of context. */
const CONTEXT_LINES = [3, 2, 1];

export interface ShownPatch {
  readonly text: string;
  /** A secret stands on or next to a changed line. It is masked, so the patch does not apply. */
  readonly isMasked: boolean;
}

/** The lines of some files, with stars for the secrets of every root that reads them. */
function starredFiles(project: Project, files: readonly string[]): Map<string, string[]> {
  const sources = files
    .filter((file) => project.loader.files.kind(file))
    .map((file) => readSource(project.loader.files, file));
  const texts = new Map(sources.map(({ path, text }) => [path, text]));
  for (const { cluster } of rootsOf(project)) {
    const mask = maskOf(cluster);
    for (const [path, text] of texts) {
      const secrets = mask.ranges.get(path);
      if (secrets) texts.set(path, starred({ file: { path, text }, start: 0, end: text.length }, secrets));
    }
  }
  return new Map([...texts].map(([path, text]) => [path, text.split("\n")]));
}

/** Puts the starred lines in the place of a patch's own, and tells whether any differs. */
function maskHunks({ hunks }: StructuredPatch, before: readonly string[] = [], after: readonly string[] = []): boolean {
  let isMasked = false;
  for (const hunk of hunks) {
    let [oldIndex, newIndex] = [hunk.oldStart - 1, hunk.newStart - 1];
    hunk.lines = hunk.lines.map((line) => {
      const [sign = ""] = line;
      if (sign === "\\") return line;
      const shown = sign === "+" ? after[newIndex] : before[oldIndex];
      if (sign !== "+") oldIndex += 1;
      if (sign !== "-") newIndex += 1;
      if (shown === undefined || line.endsWith(shown)) return line;
      isMasked = true;
      return sign + shown;
    });
  }
  return isMasked;
}

/** A unified diff that `git apply` takes in the working directory. It has less context where that keeps a secret out. */
export function patchOf(
  { replacements, files, fileSystem, cwd }: Changes,
  options: LintOptions,
  rules: readonly RuleInfo[],
): ShownPatch {
  if (files.length === 0) return { text: "", isMasked: false };
  const [oldLines, newLines] = [options, { ...options, fileSystem }].map((state) =>
    starredFiles(openProject(state, rules), files),
  );
  const patches = replacements
    .toSorted((a, b) => (a.file < b.file ? -1 : 1))
    .map(({ file, before, after }) => {
      const name = relativePath(cwd, file);
      const attempt = (context: number): ShownPatch => {
        const patch = structuredPatch(
          before === undefined ? "/dev/null" : `a/${name}`,
          `b/${name}`,
          before ?? "",
          after,
          undefined,
          undefined,
          { context },
        );
        const isMasked = maskHunks(patch, oldLines?.get(file), newLines?.get(file));
        return { text: formatPatch(patch, FILE_HEADERS_ONLY), isMasked };
      };
      return CONTEXT_LINES.reduce((shown, context) => (shown.isMasked ? attempt(context) : shown), {
        text: "",
        isMasked: true,
      });
    });
  return { text: patches.map(({ text }) => text).join(""), isMasked: patches.some(({ isMasked }) => isMasked) };
}

import path from "node:path";
import { causeOf, readSource } from "../../files/file-system.js";
import { relativePath } from "../../files/paths.js";
import { groupBy } from "../../support/group-by.js";
import { ConfigError } from "../config/config-file.js";
import { placeIn } from "../config/config-yaml.js";
import { locationOf } from "../findings/locations.js";
import { type BaselineEntry, type LintResult, UsageError } from "../result.js";
import { isGiven } from "../run/given-paths.js";
import type { Project } from "../run/project.js";
import { codeDigestOf } from "./fingerprint.js";

const VERSION = 1;

function keyOf({ file, rule, resource, code }: BaselineEntry): string {
  return [file, rule, resource, code].join("\0");
}

function entriesFor({ findings }: LintResult): BaselineEntry[] {
  return findings.map((finding) => {
    const { location, rule, resource } = finding;
    return { file: location.file, rule, resource, code: codeDigestOf(finding), count: 1 };
  });
}

function total(entries: readonly BaselineEntry[]): number {
  return entries.reduce((sum, { count }) => sum + count, 0);
}

function textOf(accepted: readonly BaselineEntry[], cwd: string, file: string): string {
  const directory = path.dirname(path.resolve(cwd, file));
  const placed = accepted.map((entry) => ({ ...entry, file: relativePath(directory, path.resolve(cwd, entry.file)) }));
  const entries = [...groupBy(placed, keyOf)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, alike]) => ({ ...alike[0], count: total(alike) }));
  return `${JSON.stringify({ version: VERSION, entries }, undefined, 2)}\n`;
}

/** The text of a baseline that accepts a result's findings. `file` is where it will be kept: its paths start there. */
export function baselineOf(result: LintResult, file: string): string {
  return textOf(entriesFor(result), result.cwd, file);
}

/** As `baselineOf`. What the file accepts outside the given paths stays, since the run cannot tell that it is gone. */
export function renewedBaseline(project: Project, result: LintResult, file: string): { text: string; kept: number } {
  const found = entriesFor(result);
  const byKey = groupBy(found, keyOf);
  const kept = (usableBaseline(project, file) ?? [])
    .filter((entry) => !isGiven(project, path.resolve(project.cwd, entry.file)))
    .map((entry) => ({ ...entry, count: entry.count - (byKey.get(keyOf(entry))?.length ?? 0) }))
    .filter(({ count }) => count > 0);
  return { text: textOf([...found, ...kept], result.cwd, file), kept: total(kept) };
}

function isEntry(data: unknown): data is BaselineEntry {
  const { file, rule, resource = "", code, count } = (data ?? {}) as Record<string, unknown>;
  const isCount = typeof count === "number" && Number.isInteger(count) && count > 0;
  return isCount && [file, rule, resource, code].every((field) => typeof field === "string");
}

/** The baseline that an option names, or else the config. */
export function baselinePath({ settings, cwd }: Project, option: string | false | undefined): string | undefined {
  if (option !== undefined) return option === false ? undefined : path.resolve(cwd, option);
  const { directory, config } = settings.file;
  return config.baseline === undefined ? undefined : path.resolve(directory, config.baseline);
}

/** The entries, with their files relative to the working directory. Throws a `UsageError` for a bad file. */
export function readBaseline(project: Project, option: string | false | undefined): BaselineEntry[] | undefined {
  const { source } = project.settings.file;
  try {
    return entriesOf(project, option);
  } catch (error) {
    if (!(error instanceof UsageError) || option !== undefined || !source) throw error;
    throw new ConfigError([
      { location: locationOf(placeIn(source, ["baseline"]), project.cwd), message: error.message },
    ]);
  }
}

/** As `readBaseline`, but a file that is missing or bad gives nothing. */
export function usableBaseline(project: Project, option: string | false | undefined): BaselineEntry[] | undefined {
  try {
    return entriesOf(project, option);
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}

function entriesOf(project: Project, option: string | false | undefined): BaselineEntry[] | undefined {
  const { loader, cwd } = project;
  const full = baselinePath(project, option);
  if (full === undefined) return undefined;
  const name = typeof option === "string" ? option : relativePath(cwd, full);
  const notABaseline = (why: string): UsageError =>
    new UsageError(`${name}: this is not a baseline: ${why}; --write-baseline makes one`);
  let data: unknown;
  try {
    data = JSON.parse(readSource(loader.files, full).text);
  } catch (error) {
    if (error instanceof SyntaxError) throw notABaseline("it is not valid JSON");
    throw new UsageError(`${name}: the baseline cannot be read: ${causeOf(error)}; --write-baseline makes one`);
  }
  const { version, entries } = (data ?? {}) as Record<string, unknown>;
  if (typeof version === "number" && version > VERSION) {
    throw new UsageError(
      `${name}: this baseline has format ${version}, and this release reads up to ${VERSION}; upgrade tfkubelint`,
    );
  }
  if (version !== VERSION || !Array.isArray(entries)) throw notABaseline('it needs a "version" and "entries"');
  return entries.map((entry: unknown, index) => {
    if (!isEntry(entry))
      throw notABaseline(`entry ${index + 1} needs a "file", a "rule", a "code" and a "count" above 0`);
    const { file, rule, resource, code, count } = entry;
    return { file: relativePath(cwd, path.resolve(path.dirname(full), file)), rule, resource, code, count };
  });
}

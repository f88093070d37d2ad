// Whether fixes and migration leave real code whole: npm run check:repositories -- FOLDER…
// It works on temporary copies, and exits with 1 on any fault.
import { cpSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import type { Changes } from "../../src/engine/fix/changes.js";
import { fixProject } from "../../src/engine/fix/fix-project.js";
import { groupBy } from "../../src/support/group-by.js";
import { type Finding, lint, type LintOptions } from "../../src/index.js";
import { migrateProject } from "../../src/migrate/migrate-project.js";
import { RULES } from "../../src/rules/index.js";
import { program } from "../lab/packages.js";
import { run } from "../lab/run.js";
import { writeChanges } from "./write-changes.js";

type Step = (options: LintOptions) => Promise<{ changes: Changes; done: number }>;

const STEPS: Readonly<Record<string, Step>> = {
  "--fix-unsafe": (options) =>
    fixProject(options, RULES, true).then(({ changes, fixed }) => ({ changes, done: fixed })),
  "migrate --helm --write": (options) =>
    migrateProject(options, RULES, "helm").then(({ changes, moved }) => ({ changes, done: moved })),
  "migrate --write": (options) =>
    migrateProject(options, RULES).then(({ changes, moved }) => ({ changes, done: moved })),
};

interface Tally {
  done: number;
  files: number;
  formatted: number;
  faults: string[];
}

const terraform = await program("terraform", "terraform", "1.15.5");

async function inTemporaryFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), "tfkubelint-repository-")));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** The files that `terraform fmt -check` accepts. One run over numbered copies is far quicker than one for each. */
function formatted(files: readonly string[]): Promise<{ accepted: Set<string>; complaint: string }> {
  return inTemporaryFolder(async (folder) => {
    const names = new Map(files.map((file, index) => [`${index}.tf`, file]));
    for (const [name, file] of names) cpSync(file, path.join(folder, name));
    const { stdout, stderr } = await run(
      terraform,
      ["fmt", "-check", "-no-color"],
      { CHECKPOINT_DISABLE: "1" },
      folder,
    );
    for (const [name] of (stdout + stderr).matchAll(/\b\d+\.tf\b/g)) names.delete(name);
    return { accepted: new Set(names.values()), complaint: stderr };
  });
}

/** Edits move lines and rename types, so findings are counted by file, rule and level. */
function addedFindings(before: readonly Finding[], after: readonly Finding[]): string[] {
  const keyOf = ({ location, level, rule }: Finding): string => `${location.file}: ${level} of ${rule}`;
  const known = groupBy(before, keyOf);
  return [...groupBy(after, keyOf)]
    .filter(([key, found]) => found.length > (known.get(key)?.length ?? 0))
    .map(([key, found]) => `${key} is new: ${found.at(-1)?.message}`);
}

async function check(step: Step, cwd: string): Promise<Tally> {
  const before = await lint({ cwd });
  const { changes, done } = await step({ cwd });
  if (changes.files.length === 0) return { done, files: 0, formatted: 0, faults: [] };
  const native = changes.files.filter((file) => /\.(tf|tofu|tfvars)$/.test(file));
  const isNew = (file: string): boolean => !existsSync(file);
  const due = [...native.filter(isNew), ...(await formatted(native.filter((file) => !isNew(file)))).accepted];
  writeChanges(changes);

  const after = await lint({ cwd });
  const { accepted, complaint } = await formatted(native);
  const broken = new Set(before.errors.map(({ location }) => location.file));
  const again = await step({ cwd });
  const faults = [
    ...(complaint ? [`Terraform cannot parse a result: ${complaint}`] : []),
    ...after.errors
      .filter(({ location }) => !broken.has(location.file))
      .map(({ location, message }) => `${location.file}: ${message}`),
    ...addedFindings(before.findings, after.findings),
    ...due.filter((file) => !accepted.has(file)).map((file) => `${path.relative(cwd, file)}: terraform fmt refuses it`),
    ...again.changes.files.map((file) => `${path.relative(cwd, file)}: a second run changes it`),
  ];
  return { done, files: changes.files.length, formatted: due.length, faults };
}

function describe({ done, files, formatted, faults }: Tally): string {
  return `${done} edits in ${files} files, ${formatted} of them formatted; ${faults.length} faults`;
}

for (const [name, step] of Object.entries(STEPS)) {
  const total: Tally = { done: 0, files: 0, formatted: 0, faults: [] };
  for (const source of process.argv.slice(2)) {
    const tally = await inTemporaryFolder((copy) => {
      // Links keep their text: one that was resolved would lead back to the original.
      cpSync(source, copy, {
        recursive: true,
        verbatimSymlinks: true,
        filter: (file) => path.basename(file) !== ".git",
      });
      mkdirSync(path.join(copy, ".git"));
      return check(step, copy);
    });
    console.log([`${name} on ${source}: ${describe(tally)}`, ...tally.faults].join("\n  "));
    for (const figure of ["done", "files", "formatted"] as const) total[figure] += tally[figure];
    total.faults.push(...tally.faults);
  }
  console.log(`${name} in all: ${describe(total)}\n`);
  if (total.faults.length > 0) process.exitCode = 1;
}

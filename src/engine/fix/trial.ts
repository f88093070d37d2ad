import path from "node:path";
import type { FileSystem } from "../../files/file-system.js";
import { relativePath } from "../../files/paths.js";
import { groupBy } from "../../support/group-by.js";
import { isHclFile } from "../../terraform/load/file-names.js";
import { Loader, type ParseCache } from "../../terraform/load/loader.js";
import { sketch } from "../../values/describe.js";
import type { Value } from "../../values/value.js";
import type { Finding, Fix } from "../result.js";
import { lintRoot } from "../roots/check.js";
import { evaluateRoot } from "../roots/root.js";
import { type Reader, readersIn, valuesOfRoot, wholeRepository } from "../roots/survey.js";
import { mayRead } from "../roots/unseen-reads.js";
import type { Rule } from "../rule.js";
import type { Project } from "../run/project.js";

/** Why a fix must not be written. One that only changes other values may still be wanted, as an unsafe fix. */
export interface Objection {
  readonly reason: string;
  readonly isOnlyUnsafe: boolean;
}

/** What one root makes of the files. */
interface RootState {
  readonly findings: readonly Finding[];
  /** By the address of a block: its scalars, by their paths. They may be secret, and are only compared. */
  readonly scalars: ReadonlyMap<string, ReadonlyMap<string, string>>;
  /** How many expressions fail or are given up on. */
  readonly failures: number;
  readonly brokenFiles: number;
}

function addScalars(value: Value, name: string, scalars: Map<string, string>): void {
  if (value.kind === "list" || value.kind === "object") {
    const members = value.kind === "list" ? value.items.entries() : value.entries;
    for (const [key, member] of members) addScalars(member, `${name}\0${key}`, scalars);
  } else if (value.kind === "unknown" && value.choice) {
    addScalars(value.choice.whenTrue, `${name}\0if`, scalars);
    addScalars(value.choice.whenFalse, `${name}\0else`, scalars);
  } else scalars.set(name, sketch(value));
}

export function keyOfFix({ edits }: Fix): string {
  return JSON.stringify(edits);
}

function findingFault(
  before: RootState,
  after: RootState,
  fixed: readonly Finding[],
  takesUnsafe: boolean,
): string | undefined {
  const keyOf = ({ rule, resource, location }: Finding): string => JSON.stringify([rule, resource, location.file]);
  const [had, gone] = [groupBy(before.findings, keyOf), groupBy(fixed, keyOf)];
  if (after.brokenFiles > before.brokenFiles) return "a file would no longer parse";
  for (const [key, findings] of groupBy(after.findings, keyOf)) {
    const [earlier, { rule, resource } = {}] = [had.get(key)?.length ?? 0, findings[0]];
    // One fix may lead on to the next, which the next pass applies.
    const isNextStep =
      !gone.has(key) &&
      findings.every(({ fix }) => fix && (fix.safe || takesUnsafe)) &&
      fixed.some((it) => it.resource === resource);
    if (findings.length > earlier && !isNextStep) return `it would cause a finding of ${rule}`;
    if (gone.has(key) && findings.length > earlier - (gone.get(key)?.length ?? 0))
      return `a finding of ${rule} would remain`;
  }
  return undefined;
}

/** A fix may reshape the block that its finding is about, and replace one value there for each finding. */
function valueFault(before: RootState, after: RootState, fixed: readonly Finding[]): string | undefined {
  if (after.failures > before.failures) return "another expression would fail";
  const fixedIn = groupBy(fixed, ({ resource }) => resource);
  for (const block of new Set([...before.scalars.keys(), ...after.scalars.keys()])) {
    const [old, now] = [before.scalars.get(block), after.scalars.get(block)];
    const differing = [...new Set([...(old?.keys() ?? []), ...(now?.keys() ?? [])])].filter(
      (name) => old?.get(name) !== now?.get(name),
    );
    if (differing.length === 0) continue;
    const replaced = differing.filter((name) => old?.has(name) && now?.has(name));
    if (replaced.length > (fixedIn.get(block)?.length ?? -1)) return `it would also change a value of ${block}`;
  }
  return undefined;
}

/** Tries fixes in memory, on every root of the repository that reads a file which they edit. */
export class FixTrial {
  private readonly project: Project;
  private readonly readers: readonly Reader[];
  private readonly trees: ParseCache = new Map();
  private readonly before = new Map<Reader, RootState>();
  private readonly verdicts = new Map<string, Objection | undefined>();

  constructor(
    given: Project,
    private readonly rules: readonly Rule[],
    private readonly takesUnsafe: boolean,
  ) {
    this.project = wholeRepository(given);
    // With --var, a module is linted as a root though others call it.
    const own = given.settings.hasGivenInputs ? readersIn(given) : [];
    this.readers = [...readersIn(this.project), ...own];
  }

  /** Call it when the project's files have changed. */
  forget(): void {
    this.before.clear();
    this.verdicts.clear();
  }

  /** `edited` has the files as they are after these fixes. */
  objectionTo(fixes: readonly Fix[], edited: FileSystem): Objection | undefined {
    let unsafe: Objection | undefined;
    for (const [index, reader] of this.readers.entries()) {
      const own = fixes.filter(({ edits }) =>
        edits.some(({ file }) => reader.files.has(path.resolve(this.project.cwd, file))),
      );
      if (own.length === 0) continue;
      const key = `${index} ${own.map(keyOfFix).join()}`;
      if (!this.verdicts.has(key)) this.verdicts.set(key, this.judge(reader, own, edited));
      const objection = this.verdicts.get(key);
      if (objection && !objection.isOnlyUnsafe) return objection;
      unsafe ??= objection;
    }
    return unsafe ?? (this.takesUnsafe ? undefined : this.doubtAbout(fixes));
  }

  /** No trial can tell what a root makes of a data file that it reads out of our sight. */
  private doubtAbout(fixes: readonly Fix[]): Objection | undefined {
    const files = fixes
      .flatMap(({ edits }) => edits.map(({ file }) => path.resolve(this.project.cwd, file)))
      .filter((file) => !isHclFile(path.basename(file)));
    for (const reader of this.readers) {
      const read = reader.unseenReads.find((each) => files.some((file) => mayRead(each, file)));
      if (read) return { reason: this.placed(read.cause, reader), isOnlyUnsafe: true };
    }
    return undefined;
  }

  private placed(reason: string, { definition }: Reader): string {
    const root = relativePath(this.project.cwd, definition.directory);
    return root === "." ? reason : `${reason} in ${root}`;
  }

  private judge(reader: Reader, fixes: readonly Fix[], edited: FileSystem): Objection | undefined {
    const before = this.before.get(reader) ?? this.stateOf(reader, this.project.loader.files);
    this.before.set(reader, before);
    const after = this.stateOf(reader, edited);
    const keys = new Set(fixes.map(keyOfFix));
    const fixed = before.findings.filter(({ fix }) => fix && keys.has(keyOfFix(fix)));
    const harm = findingFault(before, after, fixed, this.takesUnsafe);
    const reason = harm ?? (this.takesUnsafe ? undefined : valueFault(before, after, fixed));
    return reason === undefined ? undefined : { reason: this.placed(reason, reader), isOnlyUnsafe: harm === undefined };
  }

  private stateOf({ definition }: Reader, files: FileSystem): RootState {
    const project = { ...this.project, loader: new Loader(files, this.trees) };
    const root = evaluateRoot(project, definition);
    const { findings, suppressed } = lintRoot(project, root, this.rules);
    const scalars = new Map<string, Map<string, string>>();
    for (const [block, values] of groupBy(valuesOfRoot(root), ({ block }) => block)) {
      const inBlock = new Map<string, string>();
      for (const [index, { value }] of values.entries()) addScalars(value, String(index), inBlock);
      scalars.set(block, inBlock);
    }
    const failures = root.cluster.configuration.run.skips.length + (root.unit?.skips.length ?? 0);
    return { findings: [...findings, ...suppressed], scalars, failures, brokenFiles: project.loader.problems.size };
  }
}

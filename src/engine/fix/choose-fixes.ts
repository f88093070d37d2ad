import path from "node:path";
import { offsetOf, type SourceFile } from "../../files/source.js";
import type { TextEdit } from "../../hcl/layout.js";
import type { Fix } from "../result.js";
import type { Rule } from "../rule.js";
import type { Project } from "../run/project.js";
import { Changes } from "./changes.js";
import { FixTrial, keyOfFix, type Objection } from "./trial.js";

function isSame(a: TextEdit, b: TextEdit): boolean {
  return a.start === b.start && a.end === b.end && a.text === b.text;
}

/** Applies the fixes that do not touch each other, and returns them. The others wait for the next pass. */
export function applyPass(fixes: readonly Fix[], changes: Changes): Fix[] {
  const byFile = new Map<string, { source: SourceFile; edits: TextEdit[] }>();
  const applied = fixes.filter((fix) => {
    const placed = fix.edits.map((edit) => {
      const file = path.resolve(changes.cwd, edit.file);
      const entry = byFile.get(file) ?? { source: changes.source(file), edits: [] };
      byFile.set(file, entry);
      const end = offsetOf(entry.source, { line: edit.endLine, column: edit.endColumn });
      return { taken: entry.edits, edit: { start: offsetOf(entry.source, edit), end, text: edit.text } };
    });
    const fresh = placed.filter(({ taken, edit }) => !taken.some((other) => isSame(other, edit)));
    if (fresh.some(({ taken, edit }) => taken.some((other) => other.start <= edit.end && edit.start <= other.end)))
      return false;
    for (const { taken, edit } of fresh) taken.push(edit);
    return true;
  });
  for (const [file, { edits }] of byFile) if (edits.length > 0) changes.edit(file, edits);
  return applied;
}

/** Picks the fixes that can be written together, and remembers why it left others out. */
export class FixChooser {
  /** By `keyOfFix`. */
  readonly objections = new Map<string, Objection>();
  private trial: FixTrial | undefined;

  constructor(
    private readonly project: Project,
    private readonly rules: readonly Rule[],
    private readonly takesUnsafe: boolean,
  ) {}

  /** For the project's files as they are now. */
  choose(fixes: readonly Fix[]): Fix[] {
    this.objections.clear();
    this.trial?.forget();
    // All are tried at once. Only where that fails is the list halved, to find those at fault.
    const passing = (some: readonly Fix[]): Fix[] => {
      const { applied, objection } = this.attempt(some);
      if (!objection) return applied;
      const [only] = some;
      if (only && some.length === 1) {
        this.objections.set(keyOfFix(only), objection);
        return [];
      }
      const half = Math.ceil(some.length / 2);
      const [first, second] = [passing(some.slice(0, half)), passing(some.slice(half))];
      const both = this.attempt([...first, ...second]);
      return both.objection ? first : both.applied;
    };
    return passing(fixes);
  }

  private attempt(fixes: readonly Fix[]): { applied: Fix[]; objection?: Objection } {
    if (fixes.length === 0) return { applied: [] };
    const { loader, cwd } = this.project;
    const changes = new Changes(loader.files, cwd);
    const applied = applyPass(fixes, changes);
    this.trial ??= new FixTrial(this.project, this.rules, this.takesUnsafe);
    return { applied, objection: this.trial.objectionTo(applied, changes.fileSystem) };
  }
}

import { statSync } from "node:fs";
import path from "node:path";
import { git } from "../../files/git.js";
import { Loader, type ParseCache } from "../../terraform/load/loader.js";
import { findingsOfPair, pairOf } from "../changes/root-pair.js";
import { UsageError } from "../result.js";
import type { RootResult } from "../roots/check.js";
import { narrowedFindings } from "../roots/narrow.js";
import { LINT, type Task } from "../roots/tasks.js";
import { type Commit, readCommit } from "../since/commit.js";

/** The last commit, for the rules on changes in an editor. */
export class Head {
  /** Files that have been edited, saved or not. */
  private readonly edited = new Set<string>();
  private readonly trees: ParseCache = new Map();
  private read: { readonly commit: Commit | undefined } | undefined;
  private log: { readonly file: string | undefined; changedAt: number | undefined } | undefined;

  constructor(private readonly repository: string) {}

  /** Git is asked again only for a file that it has not been asked about. */
  noteEdit(file: string): void {
    if (!this.edited.has(file)) this.read = undefined;
    this.edited.add(file);
  }

  /** Whether there has been a commit or a checkout since the last call. */
  hasMoved(): boolean {
    const { log } = this;
    const changedAt = dateOf(log?.file);
    if (!log || changedAt === log.changedAt) return false;
    log.changedAt = changedAt;
    this.read = undefined;
    return true;
  }

  /** A lint, and the rules on changes too for a root that has looked at a changed path. */
  task(looksAt: (file: string) => boolean): Task<RootResult> {
    return {
      ...LINT,
      run: (project, root, rules) => {
        const result = LINT.run(project, root, rules);
        const { commit } = this;
        if (!commit?.changed.some((file) => looksAt(file) || looksAt(path.dirname(file)))) return result;
        const earlier = { ...project, loader: new Loader(commit.files, this.trees) };
        const { findings } = findingsOfPair(project, pairOf(project, earlier, root), rules);
        return { ...result, findings: [...result.findings, ...narrowedFindings(project, root, findings)] };
      },
    };
  }

  /** Nothing outside git, and before the first commit. */
  private get commit(): Commit | undefined {
    if (this.read) return this.read.commit;
    if (!this.log) {
      const name = git(this.repository, "rev-parse", "--git-path", "logs/HEAD")?.toString().trim();
      const file = name === undefined ? undefined : path.resolve(this.repository, name);
      this.log = { file, changedAt: dateOf(file) };
    }
    try {
      this.read = {
        commit: this.log.file === undefined ? undefined : readCommit(this.repository, "HEAD", this.edited),
      };
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      this.read = { commit: undefined };
    }
    return this.read.commit;
  }
}

function dateOf(file: string | undefined): number | undefined {
  return file === undefined ? undefined : statSync(file, { throwIfNoEntry: false })?.mtimeMs;
}

import path from "node:path";
import { ConfigError } from "../engine/config/config-file.js";
import type { Finding, Remark } from "../engine/result.js";
import { NoTerraformFiles } from "../engine/run/project.js";
import { Head } from "../engine/workspace/head.js";
import { Workspace } from "../engine/workspace/workspace.js";
import { disk } from "../files/file-system.js";
import { isInside, repositoryOf } from "../files/paths.js";
import { notCheckedThings } from "../report/not-checked.js";
import { failureText } from "../report/text.js";
import { RULES } from "../rules/index.js";
import { marksRoot } from "../terraform/load/file-names.js";
import { Buffers, pathOf } from "./buffers.js";
import { isOldTab } from "./old-tabs.js";

/** A workspace folder, or an open Terraform file outside them all. */
export interface Target {
  readonly cwd: string;
  readonly isFolder: boolean;
  readonly workspace: Workspace;
  isStale: boolean;
  findings: readonly Finding[];
  errors: readonly Remark[];
  notChecked: readonly Remark[];
  /** Why it could not be linted, where that has no place in a file. */
  failure: string | undefined;
}

/** How long it lints before it looks for new edits. */
const WORK_MS = 10;

interface OpenFile {
  readonly uri: string;
  readonly text: string;
  /** It has been on the disk, so it is no new file that waits for its first save. */
  readonly wasSaved: boolean;
}

/** What the editor has open, and what linting it gave. It knows nothing of the protocol's messages. */
export class Session {
  readonly buffers = new Buffers();
  /** URIs by real path. */
  readonly folders = new Map<string, string>();
  private readonly open = new Map<string, OpenFile>();
  private readonly targets = new Map<string, Target>();

  addFolder(uri: string): void {
    const folder = pathOf(uri);
    if (folder) this.folders.set(folder, uri);
  }

  removeFolder(uri: string): void {
    for (const [folder, known] of this.folders) if (known === uri) this.folders.delete(folder);
  }

  setText(uri: string, text: string): void {
    const file = pathOf(uri);
    if (!file) return;
    const isOnDisk = disk.kind(file) !== undefined;
    const wasSaved = isOnDisk || (this.open.get(file)?.wasSaved ?? isOldTab(file, text));
    this.open.set(file, { uri, text, wasSaved });
    const wasLinted = this.buffers.fileSystem.kind(file) !== undefined;
    // The tab of a file that was moved or deleted stays open. Its blocks would count twice, and hide real findings.
    if (wasSaved && !isOnDisk) {
      this.buffers.delete(file);
      if (wasLinted) this.changed(file, true);
    } else if (this.buffers.set(file, uri, text)) this.changed(file, !wasLinted);
  }

  close(uri: string): void {
    const file = pathOf(uri);
    if (!file) return;
    this.open.delete(file);
    this.buffers.delete(file);
    this.changed(file, disk.kind(file) === undefined);
  }

  changedOnDisk(uri: string, cameOrWent: boolean): void {
    const file = pathOf(uri);
    if (!file) return;
    // An open file is linted from its buffer, so only its coming and going matters. A folder takes its files along.
    if (!this.buffers.uris.has(file)) this.changed(file, cameOrWent);
    for (const [other, open] of this.open) if (cameOrWent && isInside(file, other)) this.setText(open.uri, open.text);
  }

  /** Renews what is said of some edited files, without waiting for every root. Tells whether it has done so. */
  async preview(files: readonly string[]): Promise<boolean> {
    let isRenewed = false;
    for (const target of this.all.filter(({ isStale }) => isStale)) {
      // `refresh` will meet the same failure, and tell of it.
      const result = await target.workspace.preview(files).catch(() => undefined);
      if (!result) continue;
      const isEdited = ({ location }: Remark): boolean => files.includes(path.resolve(target.cwd, location.file));
      const renewed = <T extends Remark>(old: readonly T[], fresh: readonly T[]): T[] => [
        ...old.filter((item) => !isEdited(item)),
        ...fresh.filter(isEdited),
      ];
      target.findings = renewed(target.findings, result.findings);
      target.errors = renewed(target.errors, result.errors);
      target.notChecked = renewed(target.notChecked, notCheckedThings(result));
      isRenewed = true;
    }
    return isRenewed;
  }

  /**
   * Lints what has changed, and lets other events in between roots. Abort `signal` at any change: it then stops, and
   * the next call goes on from there. `onFailure` hears once of each failure that has no place.
   */
  async refresh(signal: AbortSignal, onFailure: (message: string) => void): Promise<void> {
    let due = performance.now() + WORK_MS;
    const pause = async (): Promise<void> => {
      if (performance.now() < due) return;
      // A message takes several turns of the event loop to arrive, so one turn would not do.
      await new Promise((resolve) => setTimeout(resolve, 1));
      signal.throwIfAborted();
      due = performance.now() + WORK_MS;
    };
    this.chooseTargets();
    for (const target of this.targets.values()) {
      if (!target.isStale) continue;
      target.isStale = false;
      try {
        const result = await target.workspace.lint(pause);
        const { findings, errors } = result;
        Object.assign(target, { findings, errors, notChecked: notCheckedThings(result), failure: undefined });
      } catch (error) {
        if (signal.aborted) {
          target.isStale = true;
          return;
        }
        const errors = error instanceof ConfigError ? error.stops : [];
        // A folder without Terraform is no mistake in an editor.
        const failure = errors.length > 0 || error instanceof NoTerraformFiles ? undefined : failureText(error);
        if (failure && failure !== target.failure) onFailure(`linting has stopped: ${failure}`);
        Object.assign(target, { findings: [], errors, notChecked: [], failure });
      }
    }
  }

  /** Tells whether a chart that matters has come to the cache, or left it. */
  pollOutside(): boolean {
    const changed = this.all.filter(({ workspace }) => workspace.pollOutside());
    for (const target of changed) target.isStale = true;
    return changed.length > 0;
  }

  /** The folders that matter, but that the editor does not watch because they are outside its workspace folders. */
  unwatchedFolders(): Set<string> {
    const isWatched = (folder: string): boolean => [...this.folders.keys()].some((top) => isInside(top, folder));
    const outside = this.all.flatMap(({ workspace, failure }) => (failure ? [] : workspace.foldersOutside()));
    return new Set(outside.filter((folder) => !isWatched(folder)));
  }

  get all(): Target[] {
    return [...this.targets.values()];
  }

  /** Where folders are nested, only the inner one reports on its files. */
  reportsOn({ cwd, isFolder }: Target, file: string): boolean {
    const isInner = (other: Target): boolean => other.isFolder && other.cwd !== cwd && isInside(cwd, other.cwd);
    return !isFolder || !this.all.some((other) => isInner(other) && isInside(other.cwd, file));
  }

  private changed(file: string, cameOrWent: boolean): void {
    for (const target of this.targets.values()) {
      const matters = cameOrWent ? target.workspace.addedOrRemoved(file) : target.workspace.edited(file);
      target.isStale ||= matters;
    }
  }

  private chooseTargets(): void {
    const folders = [...this.folders.keys()];
    const loose = [...this.buffers.uris.keys()].filter(
      (file) => marksRoot(path.basename(file)) && !folders.some((folder) => isInside(folder, file)),
    );
    const wanted = new Set([...folders, ...loose]);
    for (const known of this.targets.keys()) if (!wanted.has(known)) this.targets.delete(known);
    for (const target of wanted) {
      if (this.targets.has(target)) continue;
      const isFolder = folders.includes(target);
      const cwd = isFolder ? target : path.dirname(target);
      const { fileSystem, cache } = this.buffers;
      const workspace = new Workspace(
        { cwd, paths: [target], fileSystem, cache, failOnUnchecked: false },
        RULES,
        true,
        new Head(repositoryOf(fileSystem, cwd, cwd)),
      );
      this.targets.set(target, {
        cwd,
        isFolder,
        workspace,
        isStale: true,
        findings: [],
        errors: [],
        notChecked: [],
        failure: undefined,
      });
    }
  }
}

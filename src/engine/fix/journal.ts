import fs from "node:fs";
import path from "node:path";
import { isInside, relativePath } from "../../files/paths.js";
import { temporaryFor, writeFileAtomically } from "../../files/write-file.js";
import { fullDigestOf } from "../../support/digest.js";
import { SKIPPED_FOLDERS } from "../../terraform/load/discover.js";

export interface Replacement {
  /** Absolute, with symlinks resolved. */
  readonly file: string;
  /** Undefined for a new file. */
  readonly before: string | undefined;
  readonly after: string;
}

/** All that a run is about to write. It is saved first, so that the next run can finish if this one is killed. */
export interface Journal {
  /** In the order of writing. */
  readonly replacements: readonly Replacement[];
  /** Files that stop Terraform from planning until every replacement is made. */
  readonly blockers: readonly string[];
  /** What the user must read afterwards. */
  readonly message: string;
}

/** Ends the names of a run's temporary files. Only the run that has the lock makes any. */
export const TEMPORARY_TAG = "tfkubelint";
/** Earlier releases put a process id into the name. */
const JOURNAL_NAME = /^\.tfkubelint-journal(\.\d+)?\.json$/;
const OWNER_ONLY = 0o600;
/** A run that writes touches its journal at every step. After so long without that, it has ended. */
const QUIET_MS = 2000;

function withPaths({ replacements, blockers, message }: Journal, convert: (file: string) => string): Journal {
  return {
    replacements: replacements.map((replacement) => ({ ...replacement, file: convert(replacement.file) })),
    blockers: blockers.map(convert),
    message,
  };
}

/**
 * The journal of a checkout, and the empty file that lets one run write at a time.
 *
 * Anyone can commit files of these names. So a journal is sealed with the lock's inode and the time of its last
 * change, which the system sets, and which no commit, archive or copy can bring along.
 */
export class JournalFile {
  readonly path: string;
  readonly lock: string;

  constructor(private readonly repository: string) {
    this.path = path.join(repository, ".tfkubelint-journal.json");
    this.lock = path.join(repository, ".tfkubelint-journal.lock");
  }

  get isLocked(): boolean {
    return fs.lstatSync(this.lock, { throwIfNoEntry: false }) !== undefined;
  }

  /** The files that have a journal's name, whoever wrote them. */
  namesakes(): string[] {
    const names = fs.readdirSync(this.repository).filter((name) => JOURNAL_NAME.test(name));
    return names.map((name) => path.join(this.repository, name));
  }

  /** Throws if another run has the lock. */
  takeLock(): void {
    if (this.isLocked) throw new Error("another run of tfkubelint is changing files");
    fs.closeSync(fs.openSync(this.lock, "wx", OWNER_ONLY));
  }

  save(journal: Journal): void {
    const body = withPaths(journal, (file) => relativePath(this.repository, file));
    writeFileAtomically(this.path, JSON.stringify({ seal: this.sealOf(body), ...body }), TEMPORARY_TAG, OWNER_ONLY);
  }

  /** Tells other runs that this one is alive. False if one of them has taken it for dead, and finished its work. */
  touch(): boolean {
    const isThere = fs.existsSync(this.path);
    if (isThere) fs.utimesSync(this.path, new Date(), new Date());
    return isThere;
  }

  /** Returns when no run is writing: it has ended well, or it has left its lock behind. */
  waitForWriter(): void {
    const lastSign = (): number | undefined =>
      [this.path, this.lock].map((file) => fs.lstatSync(file, { throwIfNoEntry: false })).find(Boolean)?.mtimeMs;
    for (let sign = lastSign(), waitedOn; this.isLocked && sign !== waitedOn; sign = lastSign()) {
      const left = Math.min(QUIET_MS, QUIET_MS - (Date.now() - (sign ?? 0)));
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.max(0, left));
      waitedOn = sign;
    }
  }

  /** Nothing unless a run in this checkout wrote the file, and it names only files that tfkubelint edits. */
  read(): Journal | undefined {
    try {
      const { seal, ...body } = JSON.parse(fs.readFileSync(this.path, "utf8")) as Journal & { seal: unknown };
      return seal === this.sealOf(body) ? withPaths(body, (name) => this.resolve(name)) : undefined;
    } catch {
      return undefined;
    }
  }

  /** Removes all that a run has left besides its replacements. The journal lists the others, so it goes after them. */
  remove({ replacements, blockers }: Pick<Journal, "replacements" | "blockers">): void {
    const written = [...replacements.map(({ file }) => file), ...blockers, this.path];
    for (const file of [...written.map((each) => temporaryFor(each, TEMPORARY_TAG)), ...blockers, this.path, this.lock])
      fs.rmSync(file, { force: true });
  }

  private sealOf(body: Journal): string {
    const { ino, ctimeNs } = fs.lstatSync(this.lock, { bigint: true });
    return fullDigestOf(`${ino} ${ctimeNs} `, JSON.stringify(body));
  }

  /** Since the journal was written, a checkout may have put a link in the place of a file or folder. */
  private resolve(name: string): string {
    const given = path.resolve(this.repository, name);
    const real = path.join(fs.realpathSync(path.dirname(given)), path.basename(given));
    const steps = path.relative(this.repository, real).split(path.sep);
    const isLink = fs.lstatSync(real, { throwIfNoEntry: false })?.isSymbolicLink();
    if (!isInside(this.repository, real) || isLink || steps.some((step) => SKIPPED_FOLDERS.has(step.toLowerCase())))
      throw new Error(`tfkubelint does not write ${name}`);
    return real;
  }
}

import fs from "node:fs";
import path from "node:path";
import { deserialize, serialize } from "node:v8";
import { causeOf } from "../../files/file-system.js";
import { ancestorsOf, isInside } from "../../files/paths.js";
import { writeFileAtomically } from "../../files/write-file.js";
import { fullDigestOf } from "../../support/digest.js";
import { UsageError } from "../result.js";

const DIGEST_LENGTH = 64;
const OUR_NAMES = /^\.?[0-9a-f]{64}\.results(\.[\w-]+\.tmp)?$/;
const KEPT_DAYS = 30;
const DAY_MS = 24 * 60 * 60 * 1000;

/** Each entry is encoded by itself, so that one which has not changed is never encoded again. */
export type Entries = Map<string, Uint8Array>;

/** Makes the folder. Throws a `UsageError` if it cannot be used. */
export function prepareFolder(folder: string, repository: string): void {
  // A link in the repository could be made to lead anywhere, so no step on the way may be in there.
  const steps = ancestorsOf(folder).filter((step) => fs.existsSync(step));
  if (steps.some((step) => isInside(repository, fs.realpathSync.native(step))))
    throw new UsageError(
      `${folder}: the cache must be outside the repository, so that a pull request cannot bring its own. Name another folder with --cache-dir`,
    );
  try {
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new UsageError(`${folder}: the folder for the cache cannot be made: ${causeOf(error)}`);
  }
}

/** One file of the cache: a digest, and then the entries. The digest covers `identity` too, which is not stored. */
export class CacheFile {
  private readonly file: string;

  constructor(
    private readonly folder: string,
    name: string,
    private readonly identity: string,
  ) {
    this.file = path.join(folder, `${fullDigestOf(name)}.results`);
  }

  /** None if the file is missing or damaged, or was written with another identity. */
  read(): Entries {
    try {
      const bytes = fs.readFileSync(this.file);
      const body = bytes.subarray(DIGEST_LENGTH);
      const isOurs = bytes.toString("latin1", 0, DIGEST_LENGTH) === fullDigestOf(this.identity, body);
      if (isOurs) return deserialize(body) as Entries;
    } catch {
      // The run does all the work, and replaces the file.
    }
    return new Map();
  }

  /** The file is replaced whole, so of two runs at once the later one wins. */
  write(entries: Entries): void {
    const body = serialize(entries);
    try {
      const digest = Buffer.from(fullDigestOf(this.identity, body));
      writeFileAtomically(this.file, Buffer.concat([digest, body]), undefined, 0o600);
      this.removeOldFiles();
    } catch {
      // A cache that is read-only or full costs time, and changes no result.
    }
  }

  private removeOldFiles(): void {
    for (const name of fs.readdirSync(this.folder).filter((each) => OUR_NAMES.test(each))) {
      const file = path.join(this.folder, name);
      if (Date.now() - fs.statSync(file).mtimeMs > KEPT_DAYS * DAY_MS) fs.rmSync(file);
    }
  }
}

import { createCipheriv, randomBytes } from "node:crypto";
import { deserialize, serialize } from "node:v8";
import type { DiskCache } from "../../files/disk-cache.js";
import { fullDigestOf } from "../../support/digest.js";

const NONCE_BYTES = 16;

/** What one archive yields whatever the values, kept between runs. None of the user's values may go in. */
export class ArchiveMemo {
  /** A private chart may hold secrets. Its digest is the key, so only who has the archive can read what is kept of it. */
  private readonly key: Buffer;
  private readonly name: string;
  private readonly entries: Map<string, Uint8Array>;
  private isChanged = false;

  constructor(
    private readonly cache: DiskCache,
    private readonly digest: string,
  ) {
    this.key = Buffer.from(digest, "hex");
    this.name = `chart ${digest}`;
    const stored = cache.read(this.name);
    this.entries = stored
      ? (deserialize(
          this.ciphered(stored.subarray(0, NONCE_BYTES), stored.subarray(NONCE_BYTES)),
        ) as typeof this.entries)
      : new Map<string, Uint8Array>();
  }

  /** A fresh copy, without classes. */
  get(name: string): unknown {
    const bytes = this.entries.get(name);
    return bytes && deserialize(bytes);
  }

  set(name: string, value: unknown): void {
    try {
      this.entries.set(name, serialize(value));
      this.isChanged = true;
    } catch {
      // It is nested too deep to keep, and is worked out again.
    }
  }

  save(): void {
    if (!this.isChanged) return;
    this.isChanged = false;
    const nonce = randomBytes(NONCE_BYTES);
    this.cache.write(this.name, Buffer.concat([nonce, this.ciphered(nonce, serialize(this.entries))]));
  }

  apart(identity: string): ArchiveMemo {
    return new ArchiveMemo(this.cache, fullDigestOf(this.digest, identity));
  }

  /** In counter mode, the same step undoes itself. */
  private ciphered(nonce: Uint8Array, bytes: Uint8Array): Buffer {
    return createCipheriv("aes-256-ctr", this.key, nonce).update(bytes);
  }
}

/** The part of a memo that belongs to one chart in the archive. */
export class Memo {
  constructor(
    private readonly archive: ArchiveMemo,
    private readonly prefix = "",
  ) {}

  get<T>(name: string): T | undefined {
    return this.archive.get(this.prefix + name) as T | undefined;
  }

  set(name: string, value: unknown): void {
    this.archive.set(this.prefix + name, value);
  }

  /** `make` must give plain data. */
  kept<T>(name: string, make: () => T): T {
    const known = this.get<T>(name);
    if (known !== undefined) return known;
    const made = make();
    this.set(name, made);
    return made;
  }

  /** A memo of the same archive in a file of its own. */
  apart(identity: string): Memo {
    return new Memo(this.archive.apart(identity));
  }

  ofSubchart(name: string): Memo {
    return new Memo(this.archive, `${this.prefix}${name}/`);
  }

  save(): void {
    this.archive.save();
  }
}

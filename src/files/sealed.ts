import path from "node:path";
import picomatch from "picomatch";
import type { FileSystem } from "./file-system.js";
import { ancestorsOf, relativePath } from "./paths.js";

/** Why a file in this checkout does not hold what Terraform will read. */
export interface Seal {
  /** Follows the file's name: "is encrypted by git-crypt". */
  readonly cause: string;
  readonly cure: string;
}

export class SealedFileError extends Error {
  constructor(readonly seal: Seal) {
    super(`it ${seal.cause}`);
  }
}

const GIT_CRYPT: Seal = { cause: "is encrypted by git-crypt", cure: 'run "git-crypt unlock" first' };
const LFS: Seal = { cause: "is a pointer of Git LFS", cure: 'run "git lfs pull" first' };
const SOPS: Seal = { cause: "is encrypted by SOPS", cure: "decrypt it first" };

const LFS_POINTER = /^version https:\/\/(git-lfs|hawser)\.github\.com\/spec\/v1\r?\n/;
/** SOPS signs each file, in YAML, JSON, INI and dotenv alike. */
const SOPS_SIGNATURE = /(^|[\s{,"]|sops_)mac"? *[:=] *["']?ENC\[AES256_GCM,/;
/** The files of these filters say themselves when they are sealed. */
const TELLING_FILTERS = /^(lfs|git-crypt(-.+)?)$/;
/** More wildcards than this could make the matcher backtrack for too long. */
const MOST_WILDCARDS = 8;

/** The seal that a file's content shows. */
export function sealIn({ buffer, byteOffset, length }: Uint8Array): Seal | undefined {
  const bytes = Buffer.from(buffer, byteOffset, length);
  const start = bytes.toString("latin1", 0, 64);
  if (start.startsWith("\0GITCRYPT")) return GIT_CRYPT;
  if (LFS_POINTER.test(start)) return LFS;
  return bytes.includes("ENC[AES256_GCM,") && SOPS_SIGNATURE.test(bytes.toString("latin1")) ? SOPS : undefined;
}

/** The same bytes. Throws a `SealedFileError` if they show a seal. */
export function unsealed(bytes: Uint8Array): Uint8Array {
  const seal = sealIn(bytes);
  if (seal) throw new SealedFileError(seal);
  return bytes;
}

/** A line of a .gitattributes file. */
interface AttributeLine {
  readonly pattern: string;
  readonly attributes: readonly string[];
  matcher?: (file: string) => boolean;
}

/** Each root asks anew, and most get the same text. */
let lastRead: { readonly text: string; readonly lines: AttributeLine[] } | undefined;

function linesOf(text: string): AttributeLine[] {
  return text.split("\n").flatMap((line) => {
    const [, quoted, bare, rest = ""] = /^\s*(?:"([^"]+)"|([^\s#]\S*))\s+(.*)/.exec(line) ?? [];
    const pattern = quoted ?? bare;
    return pattern === undefined ? [] : [{ pattern, attributes: rest.trim().split(/\s+/) }];
  });
}

/** Unlike in .gitignore, a pattern that matches a folder says nothing of the files in it. */
function matches(line: AttributeLine, file: string): boolean {
  const { pattern } = line;
  if (pattern === "/" || pattern.split(/\*+/).length > MOST_WILDCARDS) return false;
  const options = { dot: true, nobrace: true, noextglob: true, nonegate: true, posix: true };
  line.matcher ??= picomatch(pattern.replace(/^\//, ""), options);
  return line.matcher(pattern.includes("/") ? file : path.posix.basename(file));
}

/** Tells which git filter a file is under, from the .gitattributes files between it and the top of its checkout. */
export class GitFilters {
  private readonly byFolder = new Map<string, readonly AttributeLine[]>();

  constructor(private readonly files: FileSystem) {}

  /**
   * Whether a filter ran at the checkout depends on the user's git config, and most filters leave no trace of it.
   * With `isGarbled`, the content makes no sense, so not even a filter that would leave a trace is trusted.
   */
  sealOf(file: string, isGarbled: boolean): Seal | undefined {
    const filter = this.filterOf(file);
    if (filter === undefined || (TELLING_FILTERS.test(filter) && !isGarbled)) return undefined;
    return {
      cause: `is under the git filter "${filter}", so it may be encrypted or stand for another file`,
      cure: "take the filter off the file in .gitattributes, if it needs none",
    };
  }

  private filterOf(file: string): string | undefined {
    const folders = ancestorsOf(path.dirname(file));
    if (!folders.some((folder) => this.linesIn(folder).length > 0)) return undefined;
    const top = folders.findIndex((folder) => this.files.kind(path.join(folder, ".git")) !== undefined);
    const macros = new Map<string, readonly string[]>();
    let filter: string | undefined;
    for (const folder of folders.slice(0, top < 0 ? undefined : top + 1).reverse()) {
      for (const line of this.linesIn(folder)) {
        const { pattern, attributes } = line;
        const expanded = attributes.flatMap((attribute) => macros.get(attribute) ?? [attribute]);
        const setting = expanded.findLast((attribute) => /^[-!]?filter(=|$)/.test(attribute));
        if (pattern.startsWith("[attr]")) macros.set(pattern.slice("[attr]".length), expanded);
        else if (setting && matches(line, relativePath(folder, file))) filter = setting.split("=")[1] || undefined;
      }
    }
    return filter;
  }

  private linesIn(folder: string): readonly AttributeLine[] {
    let lines = this.byFolder.get(folder);
    if (!lines) this.byFolder.set(folder, (lines = this.read(path.join(folder, ".gitattributes"))));
    return lines;
  }

  private read(file: string): AttributeLine[] {
    try {
      if (this.files.kind(file) !== "file") return [];
      const text = new TextDecoder().decode(this.files.read(file));
      if (lastRead?.text !== text) lastRead = { text, lines: linesOf(text) };
      return lastRead.lines;
    } catch {
      // Git, too, goes on without a file of attributes that it cannot read.
      return [];
    }
  }
}

import path from "node:path";
import picomatch from "picomatch";
import { causeOf } from "../../files/file-system.js";
import { SealedFileError } from "../../files/sealed.js";
import type { SourceFile } from "../../files/source.js";
import { LimitError } from "../../support/limits.js";
import { copyWith } from "../../values/copy.js";
import { deepMarks, joinMarks, marked } from "../../values/marks.js";
import { setOf } from "../../values/sets.js";
import { bool, string, unknown, type Value } from "../../values/value.js";
import { type Arguments, type Builtin, fail, type Family, textFunction } from "./builtin.js";
import type { CallContext } from "./context.js";
import { DIGESTS } from "./hashes.js";

/** A larger file is an archive or a program, and is not searched for secrets. */
const LONGEST_GUESSABLE = 1 << 20;

/** Reads the path in the first argument. A file that is not there gives an unknown: an earlier step may write it. */
function reading<T>(
  args: Arguments,
  context: CallContext,
  read: (path: string) => T,
  use: (content: T) => Value,
): Value {
  const given = args.value(0);
  const written = args.text(0);
  const name = given.marks?.sensitive ? "a file" : written;
  const resolved = written.startsWith("~") ? undefined : context.resolvePath(written);
  if (resolved === undefined) return context.skip(`${name} is not read: it is missing or outside the repository`);
  let content: T;
  try {
    content = read(resolved);
  } catch (error) {
    if (error instanceof LimitError) throw error;
    if (error instanceof SealedFileError) {
      const file = given.marks?.sensitive ? undefined : resolved;
      return context.skip(`${name} is not read: ${error.message}`, { ...error.seal, file });
    }
    const fault = { at: context.at, file: resolved, marks: given.marks };
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT" && context.wasProbed(resolved)) return unknown(`${name} is optional, and is not here`);
    if (code === "ENOENT") context.noteFault({ ...fault, kind: "missing file", written: given });
    else if (code === "ERR_ENCODING_INVALID_ENCODED_DATA") context.noteFault({ ...fault, kind: "not UTF-8" });
    return context.skip(`${name} cannot be read: ${causeOf(error)}`);
  }
  return marked(use(content), given.marks);
}

function ofBytes(encode: (bytes: Uint8Array, context: CallContext) => string): Builtin {
  return {
    arity: [1, 1],
    returns: "string",
    run: (args, context) =>
      reading(
        args,
        context,
        (file) => context.readBytes(file),
        (bytes) => {
          context.spend(bytes.length >> 8);
          return string(encode(bytes, context));
        },
      ),
  };
}

function contentOf(file: SourceFile): Value {
  const at = { file, start: 0, end: file.text.length };
  return copyWith(string(file.text, [{ offset: 0, length: file.text.length, at }]), { at });
}

function variablesOf(args: Arguments): Value {
  const variables = args.value(1);
  return variables.kind === "object" || variables.kind === "unknown" ? variables : fail("the variables are not a map");
}

/** The files under `folder`, to a depth. Linked folders are followed only to a bounded depth, since they may loop. */
function filesUnder(folder: string, depth: number, context: CallContext, prefix = ""): string[] {
  return context.files.list(folder).flatMap((entry) => {
    context.spend(10);
    const full = path.join(folder, entry.name);
    if (entry.isSymlink && context.resolvePath(full) === undefined) return [];
    if (entry.kind === "file") return [prefix + entry.name];
    if (entry.kind !== "directory" || depth <= 1) return [];
    if (entry.isSymlink && depth === Infinity) throw new Error("it holds a link to a folder");
    return filesUnder(full, depth - 1, context, `${prefix}${entry.name}/`);
  });
}

/** More wildcards than this could make the matcher backtrack for too long. */
const MOST_WILDCARDS = 6;

function fileset(args: Arguments, context: CallContext): Value | undefined {
  const pattern = path.posix.normalize(args.text(1)).replace(/^\//, "");
  if (/[()|\\]|\.\.|^!/.test(pattern.replace(/^(\.\.\/)+/, "")) || pattern.split(/\*+/).length > MOST_WILDCARDS)
    return undefined;
  const segments = pattern.split("/");
  const fixed = segments.slice(
    0,
    segments.findIndex((segment) => /[*?[{]/.test(segment)),
  );
  const rest = segments.slice(fixed.length);
  const glob = rest.join("/");
  const isMatch = picomatch(glob, {
    dot: true,
    noextglob: true,
    nonegate: true,
    posix: true,
  });
  const listing = (folder: string): string[] => {
    const base = context.resolvePath(path.join(folder, ...fixed));
    if (base === undefined) throw new Error("it is missing or outside the repository");
    // No step of the user's fills a folder in a download.
    if (context.isDownloaded(base) && context.files.kind(base) === undefined) return [];
    return filesUnder(base, glob.includes("**") ? Infinity : rest.length, context);
  };
  // To Terraform, a folder that is missing just holds no files.
  return reading(args, { ...context, noteFault: () => undefined }, listing, (names) =>
    setOf(names.filter((name) => isMatch(name)).map((name) => string([...fixed, name].join("/")))),
  );
}

function templatestring(args: Arguments, context: CallContext): Value {
  const text = args.text(0);
  const rendered = context.renderTemplate({ path: context.at.file.path, text }, variablesOf(args));
  // The template is no file, so ranges into it would lead nowhere.
  const marks = joinMarks(deepMarks(rendered), args.value(0).marks);
  if (rendered.kind === "string") return marked(string(rendered.value), marks);
  return { kind: "unknown", symbol: rendered.kind === "unknown" ? rendered.symbol : undefined, marks };
}

function noted(hash: (bytes: Uint8Array) => string): (bytes: Uint8Array, context: CallContext) => string {
  return (bytes, context) => {
    const result = hash(bytes);
    if (bytes.length <= LONGEST_GUESSABLE) context.noteHash(result, Buffer.from(bytes).toString());
    return result;
  };
}

export const FILES: Family = {
  ...Object.fromEntries([...DIGESTS].map(([name, hash]) => [`file${name}`, ofBytes(noted(hash))])),
  // These depend on the machine that runs Terraform, unless the path is already absolute.
  abspath: textFunction((text) => (text.startsWith("/") ? path.posix.resolve(text) : undefined)),
  pathexpand: textFunction((text) => (text.startsWith("~") ? undefined : text)),
  basename: textFunction((text) => path.posix.basename(text) || (text ? "/" : ".")),
  dirname: textFunction((text) =>
    path.posix.normalize(text.slice(0, text.lastIndexOf("/") + 1)).replace(/(?<=.)\/$/, ""),
  ),
  file: {
    arity: [1, 1],
    returns: "string",
    run: (args, context) => reading(args, context, (file) => context.readSource(file), contentOf),
  },
  filebase64: ofBytes((bytes) => Buffer.from(bytes).toString("base64")),
  fileexists: {
    arity: [1, 1],
    returns: "bool",
    run(args, context) {
      const resolved = context.resolvePath(args.text(0));
      if (resolved !== undefined) context.noteProbe(resolved);
      return resolved !== undefined && context.files.kind(resolved) === "file" ? bool(true) : undefined;
    },
  },
  fileset: { arity: [2, 2], run: fileset },
  templatefile: {
    arity: [2, 2],
    marks: "manages",
    run: (args, context) =>
      reading(
        args,
        context,
        (file) => context.readSource(file),
        (file) => context.renderTemplate(file, variablesOf(args)),
      ),
  },
  templatestring: { arity: [2, 2], marks: "manages", run: templatestring },
};

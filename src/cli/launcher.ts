import { readFileSync } from "node:fs";
import path from "node:path";
import { Script } from "node:vm";
import type { Embedded } from "../support/package-files.js";
import { PACKED, unpack } from "../support/packed-data.js";
import type { SavedCode } from "./saved-code.js";
import { underPresentFlags } from "./v8-flags.js";

const LIBRARIES = "libraries/";
/** The code that V8 compiled for a bundle at build time is in a file beside it. */
export const COMPILED = ".cache";
export const MAIN_BUNDLE = "cli.cjs";

type Require = (name: string) => unknown;
/** What a bundle gives when it is run as a script. The build wraps each one in it. */
type Bundle = (
  require: Require,
  filename: string,
  module: { exports: unknown },
  shared: object,
  embedded?: Embedded,
) => void;

export interface Launch {
  /** The package's `dist`. */
  readonly folder: string;
  /** For Node's own modules, and packages that are in no bundle. */
  readonly require: Require;
  readonly embedded?: Embedded;
  readonly savedCode?: SavedCode;
}

export function isData(name: string): boolean {
  return name.startsWith("#data/");
}

/** The built form of one package, data file or folder of our own, relative to `dist`. */
export function libraryFile(name: string): string {
  return `${LIBRARIES}${name.replace(/^#/, "").replaceAll("/", "+")}${isData(name) ? PACKED : ".cjs"}`;
}

function readIfThere(file: string): Buffer | undefined {
  try {
    return readFileSync(file);
  } catch {
    return undefined;
  }
}

/**
 * Runs the command with the code that V8 has compiled for its bundles before, which halves the time to start. Returns
 * the scripts loaded so far, by their file in `dist`.
 */
export function launch({ folder, require: requireOutside, embedded, savedCode }: Launch): ReadonlyMap<string, Script> {
  const scripts = new Map<string, Script>();
  const loaded = new Map<string, unknown>();
  // The main bundle puts here what the bundles of our own folders import from it.
  const shared = {};
  const read = (file: string): Buffer | undefined =>
    embedded ? embedded.read(path.posix.join("dist", file)) : readIfThere(path.join(folder, file));

  const withSavedCode = underPresentFlags();

  function run(file: string, source: string): unknown {
    const filename = path.join(folder, file);
    const shipped = (): Buffer | undefined => read(file + COMPILED);
    const cachedData = savedCode ? savedCode.of(file, shipped) : shipped();
    const script = withSavedCode(() => new Script(source, { filename, cachedData }));
    const module = { exports: {} };
    scripts.set(file, script);
    (script.runInThisContext() as Bundle)(requireInBundle, filename, module, shared, embedded);
    return module.exports;
  }

  function load(file: string): unknown {
    const bytes = read(file);
    if (!bytes) throw new Error(`${path.join(folder, file)} cannot be read: install tfkubelint again`);
    if (file.endsWith(PACKED)) return unpack(bytes);
    return file.endsWith(".json") ? JSON.parse(bytes.toString()) : run(file, bytes.toString());
  }

  function requireInBundle(name: string): unknown {
    const isOutside = !name.startsWith(".");
    // The executable has a bundle even of a package that otherwise loads from node_modules.
    if (isOutside && !embedded?.read(`dist/${libraryFile(name)}`)) return withSavedCode(() => requireOutside(name));
    const file = isOutside ? libraryFile(name) : path.posix.normalize(name);
    if (!loaded.has(file)) loaded.set(file, load(file));
    return loaded.get(file);
  }

  load(MAIN_BUNDLE);
  return scripts;
}

// Source has ordinary imports. This plugin makes the imported code load when one of its names is first used.
import { isBuiltin } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { build, type BuildOptions, type OnResolveArgs, type Plugin } from "esbuild";
import { isData, libraryFile } from "../../src/cli/launcher.js";

/** Packages that read files of their own, and so load from node_modules. */
export const UNBUNDLED: readonly string[] = ["@cdktf/hcl2json"];

/**
 * For each bundle that the launcher runs. As a script it then gives the launcher's `Bundle`, with no second copy of its
 * text to make, and Node's own `require` still takes it for a module.
 */
export const WRAPPED = {
  banner: {
    js: `((bundle) => typeof module === "object" ? bundle(require, __filename, module) : bundle)(
(function (require, __filename, module, SHARED, EMBEDDED) {`,
  },
  footer: { js: "}))" },
} satisfies BuildOptions;

export interface FirstUseOptions {
  /** Folders or files of our own. */
  readonly folders: readonly string[];
  /** For a bundle that the launcher runs: the expression that gives the exports of a file in one of them. Without it, they stay in the bundle. */
  readonly load?: (file: string, folder: string) => string;
  /** Packages that nearly every run uses, which load at the start. */
  readonly atStart: readonly string[];
  /** Gets every other package and data file that is imported. Each must be built into `libraryFile(name)`. */
  readonly libraries: Set<string>;
}

interface Deferred {
  readonly names: readonly string[];
  /** An expression that loads the module and gives its exports. */
  readonly load: string;
}

const quoted = JSON.stringify;

/** The launcher unpacks a data file that is asked of it. Node's own `require` cannot. */
function dataIn(file: string, isLaunched: boolean): string {
  if (isLaunched) return `require(${quoted(file)})`;
  const bytes = `require("node:fs").readFileSync(require.resolve(${quoted(file)}))`;
  return `require(${quoted(path.resolve("src/support/packed-data.ts"))}).unpack(${bytes})`;
}

/** Bundled code reads `exports.name` at each use. The first read falls through to the proxy, which loads the module. */
function standIn(load: string): string {
  return `module.exports = Object.create(new Proxy({}, {
    get(_, name, exports) {
      if (name === "__esModule") return true;
      const value = (${load})[name];
      Object.defineProperty(exports, name, { value });
      return value;
    },
  }));`;
}

/** A module of Node's for all files together. For each file that imports it, esbuild would copy all its names. */
async function shared(name: string): Promise<string> {
  const names = Object.keys((await import(name)) as object).filter((each) => each !== "default");
  const exports = names.map((each) => `export const ${each} = /* @__PURE__ */ member(${quoted(each)});`);
  return [
    `const all = require(${quoted(name)});`,
    "const member = (name) => all[name];",
    "export default all;",
    ...exports,
  ].join("\n");
}

const knownExports = new Map<string, Promise<string[]>>();

export function exportsOf(file: string): Promise<string[]> {
  const names =
    knownExports.get(file) ??
    build({ entryPoints: [file], format: "esm", write: false, metafile: true }).then(({ metafile }) =>
      Object.values(metafile.outputs).flatMap(({ exports }) => exports),
    );
  knownExports.set(file, names);
  return names;
}

export function isWithin(folder: string, file: string): boolean {
  return `${file}${path.sep}`.startsWith(`${path.resolve(folder)}${path.sep}`);
}

async function deferred(
  { path: name, importer, resolveDir }: OnResolveArgs,
  { folders, load, atStart, libraries }: FirstUseOptions,
): Promise<Deferred | undefined> {
  if (name.startsWith(".")) {
    const file = path.resolve(resolveDir, name).replace(/\.js$/, ".ts");
    const folder = folders.find((one) => isWithin(one, file) && !isWithin(one, importer));
    if (folder === undefined) return undefined;
    return { names: await exportsOf(file), load: load?.(file, folder) ?? `require(${quoted(file)})` };
  }
  const isIn = (packages: readonly string[]): boolean => packages.some((it) => `${name}/`.startsWith(`${it}/`));
  if (isIn(atStart)) return undefined;
  const built = `./${libraryFile(name)}`;
  if (isData(name)) {
    libraries.add(name);
    return { names: ["default"], load: `{ default: ${dataIn(built, load !== undefined)} }` };
  }
  if (name.startsWith("#")) {
    const file = path.relative("dist", fileURLToPath(import.meta.resolve(name))).replaceAll(path.sep, "/");
    return { names: ["default"], load: `{ default: require(${quoted(file)}) }` };
  }
  const names = [...new Set(["default", ...Object.keys((await import(name)) as object)])];
  if (isBuiltin(name) || isIn(UNBUNDLED))
    return { names, load: `name === "default" ? { default: require(${quoted(name)}) } : require(${quoted(name)})` };
  libraries.add(name);
  return { names, load: `require(${quoted(built)}).library` };
}

export function loadOnFirstUse(options: FirstUseOptions): Plugin {
  return {
    name: "load-on-first-use",
    setup(plugin) {
      const modules = new Map<string, Deferred>();
      plugin.onResolve({ filter: /./, namespace: "file" }, async (args) => {
        if (isBuiltin(args.path) && options.atStart.includes(args.path) && isWithin("src", args.importer))
          return { path: args.path, namespace: "shared" };
        const module = isWithin("src", args.importer) ? await deferred(args, options) : undefined;
        if (!module) return undefined;
        const id = args.path.startsWith(".") ? path.relative(".", path.resolve(args.resolveDir, args.path)) : args.path;
        modules.set(id, module);
        return { path: id, namespace: "names" };
      });
      plugin.onLoad({ filter: /./, namespace: "shared" }, async ({ path: name }) => ({ contents: await shared(name) }));
      plugin.onResolve({ filter: /./, namespace: "shared" }, ({ path: name }) => ({ path: name, external: true }));
      // Without this module in between, esbuild would take the stand-in itself for the default export.
      plugin.onLoad({ filter: /./, namespace: "names" }, ({ path: id }) => ({
        contents: `export { ${modules
          .get(id)
          ?.names.map((name) => quoted(name))
          .join(", ")} } from ${quoted(id)};`,
      }));
      plugin.onResolve({ filter: /./, namespace: "names" }, ({ path: id }) => ({ path: id, namespace: "stand-in" }));
      plugin.onLoad({ filter: /./, namespace: "stand-in" }, ({ path: id }) => ({
        contents: standIn(modules.get(id)?.load ?? ""),
        resolveDir: ".",
      }));
      plugin.onResolve({ filter: /./, namespace: "stand-in" }, ({ path: name }) =>
        path.isAbsolute(name) ? undefined : { path: name, external: true },
      );
    },
  };
}

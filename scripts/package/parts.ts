// Puts each folder that loads on first use into a bundle of its own, so that a run which does not use it does not read it.
// All other code is only in the main bundle, which hands the parts what they import through the launcher's `SHARED`.
import { readFileSync } from "node:fs";
import path from "node:path";
import { build, type BuildOptions, type BuildResult, type Plugin } from "esbuild";
import { libraryFile } from "../../src/cli/launcher.js";
import { exportsOf, type FirstUseOptions, isWithin, loadOnFirstUse } from "./first-use.js";

const quoted = JSON.stringify;

function idOf(file: string): string {
  return path.relative(".", file).replaceAll(path.sep, "/");
}

/** By folder: its files that code outside it imports. */
async function entrancesOf(entry: string, folders: readonly string[]): Promise<Map<string, string[]>> {
  const { metafile } = await build({
    entryPoints: [entry],
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
    write: false,
    metafile: true,
  });
  const imports = Object.entries(metafile.inputs).flatMap(([importer, { imports: own }]) =>
    own
      .filter(({ external }) => !external)
      .map(({ path: file }) => [path.resolve(importer), path.resolve(file)] as const),
  );
  const into = (folder: string): string[] =>
    imports.flatMap(([importer, file]) => (isWithin(folder, file) && !isWithin(folder, importer) ? idOf(file) : []));
  return new Map(folders.map((folder) => [folder, [...new Set(into(folder))]]));
}

/** Leaves the files outside `folder` to the main bundle. Each name that they offer is added to `offered`, as FILE#NAME. */
function takeFromMain(folder: string, offered: Set<string>): Plugin {
  return {
    name: "take-from-main",
    setup(plugin) {
      plugin.onResolve({ filter: /^\./, namespace: "file" }, ({ path: name, importer, resolveDir }) => {
        const file = path.resolve(resolveDir, name).replace(/\.js$/, ".ts");
        return isWithin(folder, importer) && !isWithin(folder, file)
          ? { path: idOf(file), namespace: "main" }
          : undefined;
      });
      plugin.onLoad({ filter: /./, namespace: "main" }, async ({ path: id }) => {
        const exports = (await exportsOf(id)).map((name) => {
          offered.add(`${id}#${name}`);
          return `export const ${name} = /* @__PURE__ */ SHARED.get(${quoted(`${id}#${name}`)});`;
        });
        return { contents: exports.join("\n") };
      });
    },
  };
}

/** The module that gives the parts these names. The table is made when the first part loads. */
function tableOf(keys: readonly string[]): string {
  const imports = keys.map((key, index) => {
    const [file, name] = key.split("#");
    return `import { ${name} as name${index} } from ${quoted(`./${file}`)};`;
  });
  const members = keys.map((key, index) => `${quoted(key)}: name${index}`);
  return `${imports.join("\n")}
    let table;
    SHARED.get = (key) => {
      table ??= { ${members.join(", ")} };
      if (!(key in table)) throw new Error(key + " is missing from this build");
      return table[key];
    };`;
}

function servingTable(keys: readonly string[]): Plugin {
  return {
    name: "table",
    setup(plugin) {
      plugin.onResolve({ filter: /^table$/ }, () => ({ path: "table", namespace: "table" }));
      plugin.onLoad({ filter: /./, namespace: "table" }, () => ({ contents: tableOf(keys), resolveDir: "." }));
    },
  };
}

export interface PartsOptions {
  /** It runs the program, so it comes last. */
  readonly entry: string;
  /** What the entry imports first. Files that import each other must start in the order that they have from there. */
  readonly program: string;
  readonly firstUse: FirstUseOptions;
  readonly options: BuildOptions & { readonly metafile: true };
}

type Built = BuildResult<{ metafile: true }>;

/** Gives the bundles, with the main one first. */
export async function buildInParts({ entry, program, firstUse, options }: PartsOptions): Promise<Built[]> {
  const { folders } = firstUse;
  const plugins = [
    loadOnFirstUse({
      ...firstUse,
      load: (file, folder) => `require(${quoted(`./${libraryFile(folder)}`)})[${quoted(idOf(file))}]`,
    }),
    ...(options.plugins ?? []),
  ];
  const offered = new Set<string>();
  const parts = await Promise.all(
    [...(await entrancesOf(entry, folders))].map(([folder, files]) =>
      build({
        ...options,
        stdin: { contents: files.map((id) => `export * as ${quoted(id)} from "./${id}";`).join("\n"), resolveDir: "." },
        outfile: `dist/${libraryFile(folder)}`,
        plugins: [...plugins, takeFromMain(folder, offered)],
      }),
    ),
  );
  // Of the names on offer, a part keeps only those that it uses.
  const code = folders
    .map((folder) => readFileSync(`dist/${libraryFile(folder)}`, "utf8"))
    .join("")
    .replaceAll("\\\n", "");
  const kept = new Set(code.match(/src\/[\w/.-]+#\w+/g));
  const used = [...offered].filter((key) => kept.has(key)).sort();
  const main = await build({
    ...options,
    stdin: { contents: `import "./${program}";\nimport "table";\nimport "./${entry}";`, resolveDir: "." },
    plugins: [servingTable(used), ...plugins],
  });
  return [main, ...parts];
}

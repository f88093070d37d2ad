import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { Script } from "node:vm";

/** Dependencies that only some runs need. Each has a bundle of its own, so that the others do not load its code. */
export const LIBRARIES: readonly string[] = ["ajv", "picomatch", "yaml"];

type Bundle = (require: (name: string) => unknown, filename: string, module: { exports: unknown }) => void;

/**
 * Runs the command with the code that V8 compiled for its bundles at build time, which halves the time to start. Another
 * release of V8 refuses that code, and compiles as usual. Gives each script, as it is loaded, by the file for its code.
 */
export function launch(folder: string): ReadonlyMap<string, Script> {
  const scripts = new Map<string, Script>();
  const libraries = new Map<string, unknown>();
  const nodeRequire = createRequire(path.join(folder, "cli.cjs"));

  function run(name: string): unknown {
    const [filename, cache] = [path.join(folder, `${name}.cjs`), path.join(folder, `${name}.cache`)];
    const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
    const script = new Script(readFileSync(filename, "utf8"), { filename, cachedData });
    const module = { exports: {} };
    scripts.set(cache, script);
    (script.runInThisContext() as Bundle)(requireInBundle, filename, module);
    return module.exports;
  }

  function requireInBundle(name: string): unknown {
    if (!LIBRARIES.includes(name)) return nodeRequire(name);
    if (!libraries.has(name)) libraries.set(name, run(name));
    return libraries.get(name);
  }

  run("cli");
  return scripts;
}

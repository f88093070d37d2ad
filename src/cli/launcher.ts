import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { Script } from "node:vm";

export const BUNDLE = "cli.cjs";
export const CODE_CACHE = "cli.cache";

/**
 * Runs the bundle with the code that V8 compiled for it at build time, which halves the time to start. Another release
 * of V8 refuses that code, and compiles as usual.
 */
export function launch(folder: string): Script {
  const [filename, cache] = [path.join(folder, BUNDLE), path.join(folder, CODE_CACHE)];
  const script = new Script(readFileSync(filename, "utf8"), {
    filename,
    cachedData: existsSync(cache) ? readFileSync(cache) : undefined,
  });
  (script.runInThisContext() as (require: NodeJS.Require, filename: string) => void)(createRequire(filename), filename);
  return script;
}

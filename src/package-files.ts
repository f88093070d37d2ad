import { createRequire } from "node:module";

const packageRequire = createRequire(import.meta.url);
const loaded = new Map<string, unknown>();

/**
 * Loads a dependency, or a file that ships with the package (`#data/…`), at the moment of need.
 * Most runs need few of them, and start-up time is what an editor user feels.
 */
export function load(name: string): unknown {
  // Data is asked for at every object, and `require` resolves the name each time.
  if (!loaded.has(name)) loaded.set(name, packageRequire(name));
  return loaded.get(name);
}

/** Where a file that ships with the package is. */
export function pathOfShipped(name: string): string {
  return packageRequire.resolve(name);
}

import { createRequire } from "node:module";

/**
 * Loads a dependency, or a file that ships with the package (`#data/…`), at the moment of need.
 * Most runs need few of them, and start-up time is what an editor user feels.
 */
export const load: NodeJS.Require = createRequire(import.meta.url);

import { writeFileSync } from "node:fs";
import path from "node:path";
import { CODE_CACHE, launch } from "../../src/cli/launcher.js";

// Runs the command line as given, and saves all the code that V8 compiled on the way.
const script = launch(import.meta.dirname);
process.on("exit", () => writeFileSync(path.join(import.meta.dirname, CODE_CACHE), script.createCachedData()));

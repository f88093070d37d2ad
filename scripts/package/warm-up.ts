import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { COMPILED, launch } from "../../src/cli/launcher.js";

// Runs the command line as given, and saves all the code that V8 compiled on the way.
// Without the program's path, the command starts no thread and sets no flag of V8, under which saved code would be refused.
process.argv[1] = "";
const folder = import.meta.dirname;
const scripts = launch({ folder, require: createRequire(import.meta.url) });
process.on("exit", () =>
  scripts.forEach((script, file) => writeFileSync(path.join(folder, file + COMPILED), script.createCachedData())),
);

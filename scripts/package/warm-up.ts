import { writeFileSync } from "node:fs";
import { launch } from "../../src/cli/launcher.js";

// Runs the command line as given, and saves all the code that V8 compiled on the way.
const scripts = launch(import.meta.dirname);
process.on("exit", () => scripts.forEach((script, file) => writeFileSync(file, script.createCachedData())));

import { createRequire } from "node:module";
import { launch } from "./launcher.js";
import { SavedCode } from "./saved-code.js";
import { AS_THREAD } from "./terminal.js";

const argv = process.argv.slice(2);
const savedCode = SavedCode.open(argv);
const scripts = launch({ folder: import.meta.dirname, require: createRequire(import.meta.url), savedCode });
if (argv[0] !== AS_THREAD) process.on("exit", () => savedCode?.save(scripts));

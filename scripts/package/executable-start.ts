// The entry of the executable, and of each of its threads.
import { createRequire } from "node:module";
import path from "node:path";
import { getRawAsset } from "node:sea";
import { launch } from "../../src/cli/launcher.js";

declare const EMBEDDED_FILES: readonly string[];

const files = new Set(EMBEDDED_FILES);
launch({
  folder: path.join(process.execPath, "dist"),
  require: createRequire(process.execPath),
  embedded: { read: (file) => (files.has(file) ? Buffer.from(getRawAsset(file) as ArrayBuffer) : undefined) },
});

import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { COMMAND } from "../support/command.js";

const SPY = `
const vm = require("node:vm");
const scripts = {};
vm.Script = class extends vm.Script {
  constructor(source, options) {
    super(source, options);
    scripts[require("node:path").basename(options.filename)] = this.cachedDataRejected === false;
  }
};
process.on("exit", () => {
  const required = Object.keys(require.cache).filter((file) => /node_modules|\\.json$/.test(file));
  console.error(JSON.stringify({ scripts, required }));
});`;

/** The bundles that a run loads, with whether V8 took their saved code, and the packages and data that it requires. */
function loadedBy(files: Record<string, string>) {
  const cwd = mkdtempSync(path.join(tmpdir(), "tfkubelint-start-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  for (const [name, text] of Object.entries({ ...files, "spy.cjs": SPY })) writeFileSync(path.join(cwd, name), text);
  const { stderr } = spawnSync(process.execPath, ["-r", "./spy.cjs", COMMAND], { cwd, encoding: "utf8" });
  return JSON.parse(stderr.trim().split("\n").at(-1) ?? "");
}

test("a run loads no library and no data that it does not use", () => {
  expect(loadedBy({ "main.tf": "locals {}\n" })).toEqual({ scripts: { "cli.cjs": true }, required: [] });
});

test("a library loads at its first use, with the code that the build compiled", () => {
  const { scripts } = loadedBy({ "main.tf": "locals {}\n", ".tfkubelint.yaml": "exclude: [old]\n" });
  expect(scripts).toEqual({ "cli.cjs": true, "picomatch.cjs": true, "js-yaml.cjs": true });
});

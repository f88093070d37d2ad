import { spawnSync } from "node:child_process";
import { chmodSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { COMMAND, repositoryWith } from "../support/command.js";

const SPY = `
const vm = require("node:vm");
const scripts = {};
vm.Script = class extends vm.Script {
  constructor(source, options) {
    super(source, options);
    scripts[require("node:path").basename(options.filename)] = this.cachedDataRejected === false;
  }
};
const fs = require("node:fs");
const { readFileSync } = fs;
const data = [];
fs.readFileSync = (file, ...rest) => (/\\.json$/.test(file) && data.push(file), readFileSync(file, ...rest));
process.on("exit", () => {
  const required = [...data, ...Object.keys(require.cache).filter((file) => /node_modules/.test(file))];
  console.error(JSON.stringify({ scripts, required }));
});`;

/** The bundles that a run loads, with whether V8 took their saved code, and the packages and data that it requires. */
function loadedBy(files: Record<string, string>, { flags = [], args = [], home = repositoryWith({}) } = {}) {
  const cwd = mkdtempSync(path.join(tmpdir(), "tfkubelint-start-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  for (const [name, text] of Object.entries({ ...files, "spy.cjs": SPY })) writeFileSync(path.join(cwd, name), text);
  const { stderr } = spawnSync(process.execPath, [...flags, "-r", "./spy.cjs", COMMAND, ...args], {
    cwd,
    env: { XDG_CACHE_HOME: home },
    encoding: "utf8",
  });
  return JSON.parse(stderr.trim().split("\n").at(-1) ?? "");
}

test("a run loads no library and no data that it does not use", () => {
  expect(loadedBy({ "main.tf": "locals {}\n" })).toEqual({ scripts: { "cli.cjs": true }, required: [] });
});

test("a folder of our own is read only by a run that uses it", () => {
  const { scripts } = loadedBy({ "terragrunt.hcl": "", "main.tf": "locals {}\n" });
  expect(Object.entries(scripts).filter(([name]) => name.startsWith("src+"))).toEqual([["src+terragrunt.cjs", true]]);
});

test("a library loads at its first use, with the code that the build compiled", () => {
  const { scripts } = loadedBy({ "main.tf": "locals {}\n", ".tfkubelint.yaml": "exclude: [old]\n" });
  expect(scripts).toEqual({
    "cli.cjs": true,
    "picomatch.cjs": true,
    "js-yaml.cjs": true,
    "src+engine+config+validator.ts.cjs": true,
  });
});

// V8 refuses code that was compiled under other flags just as it refuses that of another release.
const OTHER_NODE = ["--no-opt"];
const takesSavedCode = (home: string, args: string[] = []) =>
  loadedBy({ "main.tf": "locals {}\n" }, { flags: OTHER_NODE, args, home }).scripts["cli.cjs"];

test("another Node keeps its compiled code in the user's cache, and replaces it if it is damaged", () => {
  const home = repositoryWith({});
  const cache = path.join(home, "tfkubelint/results");
  expect([takesSavedCode(home, ["--no-cache"]), takesSavedCode(home), takesSavedCode(home)]).toEqual([
    false,
    false,
    true,
  ]);
  expect(takesSavedCode(home, ["--no-cache"])).toBe(false);
  for (const name of readdirSync(cache)) writeFileSync(path.join(cache, name), "damaged", { flag: "a" });
  expect([takesSavedCode(home), takesSavedCode(home)]).toEqual([false, true]);
});

test("compiled code is not run from a folder that a linted repository or another user could fill", () => {
  const home = repositoryWith({});
  expect([takesSavedCode(home), takesSavedCode(home)]).toEqual([false, true]);
  expect(takesSavedCode(home, [home])).toBe(false);
  if (process.platform === "win32") return;
  chmodSync(path.join(home, "tfkubelint/results"), 0o777);
  expect(takesSavedCode(home)).toBe(false);
});

test("on the Node that built it, the fourth run compiles afresh, and later ones start from that", () => {
  const home = repositoryWith({});
  const runs = Array.from({ length: 6 }, () => loadedBy({ "main.tf": "locals {}\n" }, { home }).scripts["cli.cjs"]);
  expect(runs).toEqual([true, true, true, false, true, true]);
});

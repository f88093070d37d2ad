import { execFile, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";
import { create } from "tar";
import { expect, onTestFinished, test, vi } from "vitest";
import { threadCount } from "../../src/cli/threads.js";
import { CACHE_LIMITS, defaultCache, DiskCache } from "../../src/files/disk-cache.js";
import { disk } from "../../src/files/file-system.js";
import { userCacheFolder } from "../../src/files/paths.js";
import { lint, type LintOptions } from "../../src/index.js";
import * as version from "../../src/support/version.js";
import { manifest, VARIANTS } from "../support/changing-repository.js";
import { COMMAND, committed, repositoryWith, run, writeFiles } from "../support/command.js";
import { Dice } from "../../scripts/fuzz/hcl-text.js";

const FILES = Object.fromEntries(Object.entries(VARIANTS).map(([name, [text = ""]]) => [name, text]));

function setUp(files = FILES) {
  const [cwd, outside] = [repositoryWith(files), repositoryWith({})];
  const [folder, chartCache] = [path.join(outside, "results"), path.join(outside, "charts")];
  /** Also holds the result against a run without a cache. Gives the number of roots that were linted. */
  async function linted(more: LintOptions = {}) {
    const options = { cwd, chartCache, confirmSyntaxErrors: false, ...more };
    const text = (given: LintOptions) => lint(given).then((result) => JSON.stringify(result, null, 1), String);
    let roots = 0;
    expect(await text({ ...options, resultCache: folder, onProgress: () => (roots += 1) })).toBe(await text(options));
    return roots;
  }
  const stored = () => fs.readdirSync(folder).map((name) => path.join(folder, name));
  return { cwd, outside, folder, chartCache, linted, stored };
}

test.each([1, 2, 3])(
  "the result is the same after any edit, rename, deletion or new file (seed %i)",
  async (seed) => {
    const { cwd, chartCache, linted } = setUp();
    const random = new Dice(seed);
    const at = (name: string) => path.join(cwd, name);
    const names = Object.keys(VARIANTS).filter((name) => !name.endsWith(".keep"));
    const write = (name: string, like = name) => writeFiles(cwd, { [name]: random.pick(VARIANTS[like] ?? []) });
    const sibling = (name: string) => path.join(path.dirname(name), `other${path.extname(name)}`);
    const changes: ((name: string) => unknown)[] = [
      ...Array<typeof write>(5).fill(write),
      (name) => write(sibling(name), name),
      (name) => fs.rmSync(at(sibling(name)), { force: true }),
      (name) => fs.rmSync(at(name), { force: true }),
      (name) => fs.existsSync(at(name)) && fs.renameSync(at(name), at(sibling(name))),
      () => fs.rmSync(at(random.pick(["shared", "modules", "chart", "live/base"])), { recursive: true, force: true }),
      () => writeFiles(cwd, FILES),
      () => {
        const file = path.join(chartCache, "charts.test", `chart-1.${random.pick([0, 1, 2])}.0.tgz`);
        fs.mkdirSync(path.dirname(file), { recursive: true });
        if (fs.existsSync(at("chart"))) create({ cwd, file, gzip: true, sync: true }, ["chart"]);
      },
    ];
    const all = await linted();
    let again = 0;
    for (let step = 0; step < 40; step += 1) {
      random.pick(changes)(random.pick(names));
      again += await linted();
    }
    expect(again).toBeLessThan((all * 40) / 2);
  },
  60_000,
);

test("a root that asks for a path under a file is kept too", async () => {
  const { linted } = setUp({ "main.tf": manifest('yamldecode(file("main.tf/m.yaml"))') });
  expect([await linted(), await linted()]).toEqual([1, 0]);
});

test("each kind of input makes only its readers run again", async () => {
  const { cwd, chartCache, linted } = setUp();
  const all = await linted();
  const edited = (name: string) => {
    writeFiles(cwd, { [name]: VARIANTS[name]?.[1] ?? "" });
    return linted();
  };
  expect([all, await linted(), await edited("README.md")]).toEqual([11, 0, 0]);
  expect(await edited("a/main.tf")).toBe(1);
  expect(await edited("a/.terraform.lock.hcl")).toBe(1);
  expect(await edited("b/terraform.tfvars")).toBe(1);
  expect(await edited("shared/one.yaml")).toBe(2);
  expect(await edited("shared/new.yaml")).toBe(1);
  expect(await edited("chart/values.yaml")).toBe(1);
  expect(await edited("crds/widget.yaml")).toBe(1);
  expect(await edited("live/root.hcl")).toBe(1);
  expect(await edited("live/base/main.tf")).toBe(3);
  expect(await edited("modules/app/main.tf")).toBe(5);
  expect(await edited("policies/ours.yaml")).toBe(all);
  expect(await edited(".tfkubelint.yaml")).toBe(all);
  fs.mkdirSync(path.join(chartCache, "charts.test"), { recursive: true });
  create({ cwd, file: path.join(chartCache, "charts.test/chart-1.0.0.tgz"), gzip: true, sync: true }, ["chart"]);
  expect(await linted()).toBe(1);
});

test.each<LintOptions>([
  { kubernetesVersion: "1.21" },
  { providerVersion: "2.0.0" },
  { variables: { name: "Given_" } },
  { rules: ["invalid-name"] },
  { chartCache: "elsewhere" },
  { config: false },
])("results are not shared with a run that has %o", async (options) => {
  const { linted } = setUp();
  const all = await linted();
  expect([await linted(options), await linted(options)]).toEqual([all, 0]);
});

test("a file that is damaged, of another repository or of another build is ignored and replaced", async () => {
  const [{ linted, stored }, other] = [setUp(), setUp()];
  const all = await linted();
  await other.linted();
  const [file = ""] = stored();
  const good = fs.readFileSync(file);
  const flipped = good.map((byte, index) => (index === good.length >> 1 ? byte ^ 1 : byte));
  for (const bytes of ["", "{}", good.subarray(0, -9), flipped, fs.readFileSync(other.stored()[0] ?? "")]) {
    fs.writeFileSync(file, bytes);
    expect([await linted(), await linted()]).toEqual([all, 0]);
  }
  const spy = vi.spyOn(version, "buildId").mockReturnValue("another");
  expect(await linted()).toBe(all);
  spy.mockRestore();
});

test("it holds no secret, not even one that was taken for a path, and only its owner can read it", async () => {
  const { linted, stored } = setUp({
    "a/main.tf": `variable "key" {\n  sensitive = true\n}
resource "kubernetes_secret_v1" "it" {
  metadata { name = "Bad_\${var.key}" }
  data = { "bad key" = "hunter2-written", read = file(var.key) } # tfkubelint-ignore: invalid-value
}
resource "helm_release" "it" {
  name = "it"
  repository = "https://user:hunter2-url@charts.test"
  chart = "chart"
}`,
    "broken/main.tf": 'locals {\n  password = "hunter2-broken"\n',
  });
  await linted({ variables: { key: "hunter2-given" } });
  const [file = ""] = stored();
  const text = fs.readFileSync(file, "latin1").replaceAll("\0", "");
  expect(text).toContain("invalid-name");
  expect(text).not.toContain("hunter2");
  if (process.platform !== "win32") expect(fs.statSync(file).mode & 0o077).toBe(0);
});

test("a folder in the repository is refused, also through a link", () => {
  const { cwd, outside } = setUp();
  fs.symlinkSync(cwd, path.join(outside, "in"));
  fs.symlinkSync(outside, path.join(cwd, "out"));
  for (const folder of [".cache", path.join(outside, "in/cache"), "out/cache"]) {
    const { status, stderr } = run(cwd, ["--cache-dir", folder]);
    expect([status, stderr]).toEqual([2, expect.stringContaining("must be outside the repository")]);
  }
});

test("runs at once, with threads or without, print the same and leave one good file", async () => {
  const { cwd, outside } = setUp({ ...FILES, "shared/one.yaml": VARIANTS["shared/one.yaml"]?.[1] ?? "" });
  const env = { XDG_CACHE_HOME: outside };
  const args = ["-f", "json", "--fail-on", "never"];
  const cached = (jobs: string) => promisify(execFile)(process.execPath, [COMMAND, ...args, "-j", jobs], { cwd, env });
  const { stdout } = run(cwd, [...args, "--no-cache"], env);
  for (const each of await Promise.all(["1", "2", "3"].map(cached))) expect(each.stdout).toBe(stdout);
  const folder = path.join(outside, "tfkubelint/results");
  expect((await cached("2")).stdout).toBe(stdout);
  // The other is that of the compiled code.
  expect(fs.readdirSync(folder)).toHaveLength(2);
});

test("--since uses it, and keeps the results of the roots that it leaves out", async () => {
  const [{ linted }, cwd] = [setUp({}), committed(FILES)];
  await linted({ cwd });
  writeFiles(cwd, { "a/main.tf": VARIANTS["a/main.tf"]?.[1] ?? "" });
  expect([await linted({ cwd, since: "HEAD" }), await linted({ cwd })]).toEqual([1, 0]);
});

test("its own files go after 30 days, and no other file does", async () => {
  const { folder, linted, stored } = setUp();
  writeFiles(folder, { [`${"0".repeat(64)}.results`]: "", "notes.txt": "" });
  for (const file of stored()) fs.utimesSync(file, 0, 0);
  await linted();
  expect(fs.readdirSync(folder).filter((name) => /^0{64}|^notes/.test(name))).toEqual(["notes.txt"]);
});

test("the files that were used last stay, within the stated size and number", () => {
  const folder = repositoryWith({});
  const old = (index: number, size: number) => {
    const file = path.join(folder, `${String(index).padStart(64, "0")}.results`);
    fs.writeFileSync(file, "");
    fs.truncateSync(file, size);
    fs.utimesSync(file, new Date(), new Date(Date.now() - 60_000 * (index + 1)));
    return file;
  };
  const large = [0, 1, 2].map((index) => old(index, (CACHE_LIMITS.bytes / 8) * 3));
  const small = Array.from({ length: CACHE_LIMITS.files }, (_, index) => old(index + 3, 1));
  const cache = new DiskCache(folder);
  cache.write("new", Buffer.from("content"));
  expect(large.map((file) => fs.existsSync(file))).toEqual([true, true, false]);
  expect([small[0], small.at(-1)].map((file) => fs.existsSync(file))).toEqual([true, false]);
  expect(String(cache.read("new"))).toBe("content");
});

test("the command keeps its results unless told not to, and the library only when asked", async () => {
  const { cwd, outside } = setUp();
  const isKept = () => fs.existsSync(path.join(outside, "tfkubelint/results"));
  vi.stubEnv("XDG_CACHE_HOME", outside);
  onTestFinished(() => void vi.unstubAllEnvs());
  await lint({ cwd });
  for (const flags of [["--no-cache"], ["--cache=false"], ["--cache", "false"]]) run(cwd, flags);
  expect(isKept()).toBe(false);
  run(cwd);
  expect(isKept()).toBe(true);
});

test("a home that cannot hold the cache changes nothing that the command says", () => {
  const { cwd, outside } = setUp();
  writeFiles(outside, { file: "" });
  const said = (args: string[], env = {}) => {
    const { status, stdout, stderr } = run(cwd, args, env);
    return { status, stdout, stderr };
  };
  const expected = said(["--no-cache"]);
  for (const home of [path.join(outside, "file"), path.join(outside, "file/under"), cwd])
    expect(said([], { XDG_CACHE_HOME: home })).toEqual(expected);
  expect(fs.existsSync(path.join(cwd, "tfkubelint"))).toBe(false);
});

test.skipIf(process.platform !== "linux")("a disk that takes no new folder does not hold the command up", () => {
  const { cwd } = setUp();
  const status = (...args: string[]) =>
    spawnSync(process.execPath, [COMMAND, ...args], { cwd, env: { HOME: "/proc/nobody" }, timeout: 20_000 }).status;
  expect(status("--fail-on", "never")).toBe(0);
  expect([status("--cache-dir", "/proc/nobody/results"), status("-o", "/proc/nobody/report")]).toEqual([2, 2]);
});

test("files that have settled are not read again, and an edit that keeps the size and the date is seen", async () => {
  const text = (name: string) => `resource "kubernetes_namespace_v1" "it" {\n  metadata { name = "${name}" }\n}\n`;
  const { cwd, folder, linted } = setUp({ "main.tf": text("good") });
  const file = path.join(cwd, "main.tf");
  fs.utimesSync(file, 1000, 1000);
  letFilesSettle();
  expect(await linted()).toBe(1);

  const [reads, told] = [vi.spyOn(disk, "read"), []];
  await lint({
    cwd,
    resultCache: folder,
    chartCache: path.join(folder, "../charts"),
    onRead: (each) => told.push(each),
  });
  expect([reads.mock.calls, told.includes(file)]).toEqual([[], true]);
  reads.mockRestore();

  // The disk's clock moves in steps.
  await setTimeout(30);
  fs.writeFileSync(file, text("Bad_"));
  fs.utimesSync(file, 1000, 1000);
  expect(await linted()).toBe(1);
});

function namespaceIn(file: string): string {
  return `resource "kubernetes_namespace_v1" "it" {\n  metadata { name = file("${file}") }\n}\n`;
}

function letFilesSettle(): void {
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 60_000 });
  onTestFinished(() => {
    vi.useRealTimers();
    vi.restoreAllMocks();
  });
}

test("a file that could not be read is tried again, though its dates are the same", async () => {
  const { linted } = setUp({ "main.tf": namespaceIn("name.txt"), "name.txt": "Bad_" });
  letFilesSettle();
  const read = disk.read.bind(disk);
  const failing = vi.spyOn(disk, "read").mockImplementation((file) => {
    if (file.endsWith("name.txt")) throw Object.assign(new Error("failed"), { code: "EIO" });
    return read(file);
  });
  expect([await linted(), await linted()]).toEqual([1, 0]);
  failing.mockRestore();
  expect([await linted(), await linted()]).toEqual([1, 0]);
});

test("a folder that is swapped during a run leaves no stale result", async () => {
  const files = { "main.tf": namespaceIn("now/name.txt"), "now/name.txt": "good", "next/name.txt": "Bad_" };
  const { cwd, folder, chartCache, linted } = setUp(files);
  letFilesSettle();
  const read = disk.read.bind(disk);
  const move = (from: string, to: string) => fs.renameSync(path.join(cwd, from), path.join(cwd, to));
  const swapping = vi.spyOn(disk, "read").mockImplementation((file) => {
    const bytes = read(file);
    if (file.endsWith("name.txt")) {
      swapping.mockRestore();
      move("now", "aside");
      move("next", "now");
      move("aside", "next");
    }
    return bytes;
  });
  await lint({ cwd, chartCache, resultCache: folder });
  expect(await linted()).toBe(1);
});

test.each([
  [99, 64, 64, 1],
  [204, 2, 64, 2],
  [204, 64, 64, 8],
  [5000, 64, 64, 16],
  [5000, 64, 1, 4],
])("%i modules on %i cores with %i GB get %i threads", (modules, cores, gigabytes, threads) => {
  expect(threadCount(modules, cores, gigabytes * 2 ** 30)).toBe(threads);
});

test("the second run finds all results, also where the first had to make the user's cache folder", async () => {
  const { cwd, outside } = setUp();
  vi.stubEnv("XDG_CACHE_HOME", path.join(outside, "new/home"));
  onTestFinished(() => void vi.unstubAllEnvs());
  let roots = 0;
  await lint({ cwd, resultCache: true });
  await lint({ cwd, resultCache: true, onProgress: () => (roots += 1) });
  expect(roots).toBe(0);
});

test.skipIf(process.platform === "win32")("the cache's folder is private, but not those above it", () => {
  const top = repositoryWith({});
  const modeOf = (name: string): number => fs.statSync(path.join(top, name)).mode & 0o777;
  fs.mkdirSync(path.join(top, "plain"));
  new DiskCache(path.join(top, "tfkubelint", "results")).makeFolder();
  expect([modeOf("tfkubelint"), modeOf("tfkubelint/results")]).toEqual([modeOf("plain"), 0o700]);
});

test.skipIf(process.platform === "win32").each([
  [0o755, true],
  [0o775, false],
  [0o757, false],
])("a default folder with the mode %o is used: %s", (mode, isUsed) => {
  const home = repositoryWith({ "tfkubelint/results/a": "" });
  fs.chmodSync(path.join(home, "tfkubelint/results"), mode);
  vi.stubEnv("XDG_CACHE_HOME", home);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(defaultCache([]) !== undefined).toBe(isUsed);
});

test("a user without a home gets the same findings", async () => {
  const { cwd } = setUp();
  const expected = await lint({ cwd });
  vi.stubEnv("XDG_CACHE_HOME", "");
  const homedir = vi.spyOn(os, "homedir").mockImplementation(() => {
    throw new Error("uv_os_homedir returned ENOENT");
  });
  onTestFinished(() => {
    homedir.mockRestore();
    vi.unstubAllEnvs();
  });
  expect(await lint({ cwd })).toEqual(expected);
  // An empty HOME must not put the cache in the working directory.
  homedir.mockReturnValue("");
  expect(path.isAbsolute(userCacheFolder("results"))).toBe(true);
});

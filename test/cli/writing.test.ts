import { execFile, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { COMMAND, repositoryWith, run, writeFiles } from "../support/command.js";

const JOURNAL = ".tfkubelint-journal.json";
const MIGRATE = ["migrate", "--write"];
const secret = (name: string) => `resource "kubernetes_secret" "${name}" {\n  metadata {\n    name = "a"\n  }\n}\n`;
/** One root takes `removed` blocks. The other is on a Terraform that has none, and gets a script. */
const OLD = {
  "new/a.tf": secret("a"),
  "new/z.tf": secret("z"),
  "old/a.tf": `terraform {\n  required_version = "~> 1.5.0"\n}\n${secret("a")}`,
};
/** The step at which some files of `OLD` are replaced, and others not yet. */
const HALFWAY = 27;
const FIXABLE = `resource "kubernetes_namespace_v1" "n" {\n  metadata {\n    name = "shop"\n  }\n}
resource "kubernetes_config_map_v1" "c" {\n  metadata {\n    name      = "c"\n    namespace = "shop"\n  }\n}\n`;

function contentsOf(cwd: string) {
  const names = fs.readdirSync(cwd, { recursive: true, encoding: "utf8" }).filter((name) => !name.startsWith(".git"));
  return Object.fromEntries(
    names
      .filter((name) => fs.statSync(path.join(cwd, name)).isFile())
      .map((name) => [name, fs.readFileSync(path.join(cwd, name), "utf8")]),
  );
}

function runWith(fault: string, files: Record<string, string> = OLD, args = MIGRATE) {
  const cwd = repositoryWith(files);
  const preload = path.resolve("test/support/faulty-disk.cjs");
  const result = spawnSync(process.execPath, ["-r", preload, COMMAND, ...args, "--no-cache"], {
    cwd,
    env: { FAULT: fault },
    encoding: "utf8",
  });
  // Else the next run would wait to see whether this one is still writing.
  if (fs.existsSync(path.join(cwd, JOURNAL))) fs.utimesSync(path.join(cwd, JOURNAL), 0, 0);
  return { ...result, cwd, step: /\(fault in (\w+)\)/.exec(result.stderr)?.[1] };
}

function* atEveryStep(kind: string, files: Record<string, string> = OLD, args = MIGRATE) {
  for (let index = 1; ; index += 1) {
    const result = runWith(`${kind} ${index} old/a.tf`, files, args);
    if (!result.step) return expect(index).toBeGreaterThan(10);
    yield result;
  }
}

function finished(files: Record<string, string> = OLD, args = MIGRATE) {
  return contentsOf(runWith("none 0", files, args).cwd);
}

describe("migrate --write", () => {
  test.each(["SIGKILL", "keep-failing"])("%s at any step leaves no plain rename, and a rerun finishes", (kind) => {
    const expected = finished();
    for (const { cwd, stderr } of atEveryStep(kind)) {
      const files = contentsOf(cwd);
      for (const name of ["a", "z"]) {
        if (files[`new/${name}.tf`] !== secret(name))
          expect(files["new/tfkubelint-migration.tf"]).toBe(expected["new/tfkubelint-migration.tf"]);
      }
      if (files["old/a.tf"] !== OLD["old/a.tf"] && !stderr.includes("carry_over"))
        expect(files).toHaveProperty(["old/tfkubelint-unfinished.tf"]);
      const rerun = run(cwd, MIGRATE);
      expect([rerun.status, contentsOf(cwd)]).toEqual([0, expected]);
      expect(stderr + rerun.stderr).toContain("carry_over");
    }
  });

  test("one failed step changes nothing, and names the file and the cause", () => {
    for (const { cwd, status, stderr, step } of atEveryStep("fail")) {
      expect(status).toBe(2);
      if (step === "rmSync") expect(stderr).toContain("cannot be removed: the disk is full");
      else {
        expect(stderr).toMatch(/: \S+\.(tf|json|lock) cannot be written: the disk is full\. No file was changed\n$/);
        expect(contentsOf(cwd)).toEqual(OLD);
      }
    }
  });

  test.each(["SIGINT", "SIGTERM", "SIGHUP"])("%s waits until every file is written", (signal) => {
    const { cwd, stderr, step } = runWith(`${signal} ${HALFWAY}`);
    expect([step, contentsOf(cwd)]).toEqual(["renameSync", finished()]);
    expect(stderr).toContain("Migrated 3 blocks");
  });

  test.each([1, 15, HALFWAY])("a save at step %i is kept, and nothing else changes", (index) => {
    const { cwd, status, stderr } = runWith(`save ${index} old/a.tf`);
    expect([status, contentsOf(cwd)]).toEqual([2, { ...OLD, "old/a.tf": `${OLD["old/a.tf"]}# mine\n` }]);
    expect(stderr).toContain("old/a.tf cannot be written: it changed on disk");
  });

  test("after a kill, an edit to a file that is still to be written is kept", () => {
    const { cwd } = runWith(`SIGKILL ${HALFWAY}`);
    fs.appendFileSync(path.join(cwd, "old/a.tf"), "# mine\n");
    const before = contentsOf(cwd);
    expect(run(cwd, ["migrate"]).stderr).toContain("an earlier run was interrupted");
    expect(run(cwd, MIGRATE)).toMatchObject({ status: 2, stderr: expect.stringContaining("old/a.tf has changed") });
    expect(contentsOf(cwd)).toEqual(before);
  });

  test("a run waits for one that is still writing", async () => {
    const { cwd } = runWith(`SIGKILL ${HALFWAY}`);
    const before = contentsOf(cwd);
    const touch = () => fs.utimesSync(path.join(cwd, JOURNAL), new Date(), new Date());
    touch();
    const second = promisify(execFile)(process.execPath, [COMMAND, ...MIGRATE], { cwd });
    for (let step = 0; step < 25; step += 1) await setTimeout(100).then(touch);
    expect(contentsOf(cwd)).toEqual(before);
    await second;
    expect(contentsOf(cwd)).toEqual(finished());
  });

  test("a link under a blocker's name is not followed", () => {
    const cwd = repositoryWith({ ...OLD, "terraform.tfstate": "# state" });
    fs.symlinkSync("../terraform.tfstate", path.join(cwd, "old/tfkubelint-unfinished.tf"));
    expect(run(cwd, MIGRATE).status).toBe(2);
    expect(contentsOf(cwd)).toMatchObject({ ...OLD, "terraform.tfstate": "# state" });
  });
});

describe("a journal that this checkout did not write", () => {
  function expectRefused(cwd: string, args = MIGRATE) {
    const before = contentsOf(cwd);
    const { status, stderr } = run(cwd, args);
    expect([status, contentsOf(cwd)]).toEqual([2, before]);
    expect(stderr).toMatch(/journal.*json is not obeyed[^]*delete it[^]*start over/);
  }

  test.each([JOURNAL, ".tfkubelint-journal.9999991.json"])("deletes and rewrites nothing, as %s", (name) => {
    const replacements = [{ file: "Makefile", before: "old", after: "new" }];
    const journal = JSON.stringify({ replacements, blockers: ["terraform.tfstate"], message: "" });
    const files = { "main.tf": FIXABLE, Makefile: "old", "terraform.tfstate": "state", [name]: journal };
    expectRefused(repositoryWith(files), ["--fix"]);
  });

  test("is refused when it is a copy of a real one", () => {
    const copy = repositoryWith({});
    fs.cpSync(runWith(`SIGKILL ${HALFWAY}`).cwd, copy, { recursive: true, preserveTimestamps: true });
    expectRefused(copy);
  });

  test("is refused when it was edited", () => {
    const { cwd } = runWith(`SIGKILL ${HALFWAY}`);
    writeFiles(cwd, { [JOURNAL]: contentsOf(cwd)[JOURNAL].replace('"blockers":[', '"blockers":["new/a.tf",') });
    expectRefused(cwd);
  });

  test("is refused when an earlier release wrote it, whichever process has its id now", () => {
    const cwd = repositoryWith({});
    fs.cpSync("test/fixtures/interrupted-migration", cwd, { recursive: true });
    const [name = ""] = fs.readdirSync(cwd).filter((file) => file.includes("journal"));
    fs.renameSync(path.join(cwd, name), path.join(cwd, `.tfkubelint-journal.${process.pid}.json`));
    expectRefused(cwd);
  });
});

describe("an output", () => {
  const FILES = {
    "main.tf": 'resource "kubectl_manifest" "m" {\n  yaml_body = file("m.yaml")\n}\n',
    "m.yaml": "apiVersion: v1\nkind: Namespace\nmetadata: { name: a }\n",
    "terraform.tfstate": "{}",
    "report.txt": "old",
  };

  test.each([
    "-o main.tf",
    "-o new.auto.tfvars",
    "-o terraform.tfstate",
    "-o link",
    "-o m.yaml",
    "-o m.yaml --jobs 2",
    "--fix -f json=m.yaml",
    "--write-baseline main.tf",
    "--write-baseline .tfkubelint.json",
    "render -o m.yaml",
  ])("never takes the place of code: %s", (args) => {
    const cwd = repositoryWith(FILES);
    fs.symlinkSync("main.tf", path.join(cwd, "link"));
    const before = contentsOf(cwd);
    const { status, stderr } = run(cwd, args.split(" "));
    expect([status, stderr, contentsOf(cwd)]).toEqual([2, expect.stringContaining("is not written"), before]);
  });

  test("replaces an earlier report", () => {
    const cwd = repositoryWith(FILES);
    expect([run(cwd, ["-o", "report.txt"]).status, contentsOf(cwd)["report.txt"]]).toEqual([
      0,
      expect.stringMatching(/^No f/),
    ]);
  });
});

test.each(["team[0]", 'a"]b', "x.kubernetes_secret.a"])(
  "the state script moves the instance with the key %s",
  (key) => {
    const call = 'module "m" {\n  for_each = var.keys\n  source = "./m"\n}\n';
    const cwd = repositoryWith({
      "main.tf": `provider "kubernetes" {}\nvariable "keys" {}\n${call}`,
      "m/main.tf": secret("a"),
    });
    const address = (type: string) => `module.m[${JSON.stringify(key)}].${type}.a[${JSON.stringify(key)}]`;
    const script = /```sh\n([^]*)```/.exec(run(cwd, MIGRATE).stderr)?.[1];
    const terraform = `terraform() { case "$1 $2" in
    "state list") printf '%s\\n' "$OLD" 'module.m["a"].kubernetes_secret.ab' ;;
    "state show") echo '    id = "default/a"' ;;
    *) printf '%s\\n' "$*" ;;
  esac; }`;
    const env = { PATH: process.env.PATH, OLD: address("kubernetes_secret") };
    expect(spawnSync("sh", ["-c", `${terraform}\n${script}`], { env, encoding: "utf8" }).stdout).toBe(
      `import ${address("kubernetes_secret_v1")} default/a\nstate rm ${env.OLD}\n`,
    );
  },
);

describe("--fix", () => {
  const FILES = { "a/main.tf": FIXABLE, "b/main.tf": FIXABLE };

  test("after a kill at any step, a rerun finishes", () => {
    const expected = finished(FILES, ["--fix"]);
    expect(expected["b/main.tf"]).not.toBe(FIXABLE);
    for (const { cwd } of atEveryStep("SIGKILL", FILES, ["--fix"]))
      expect([run(cwd, ["--fix"]).status, contentsOf(cwd)]).toEqual([0, expected]);
  });

  test("keeps modes and symlinks", () => {
    const cwd = repositoryWith({ "a/main.tf": FIXABLE, "b/other.tf": "", "shared.txt": FIXABLE });
    fs.chmodSync(path.join(cwd, "a/main.tf"), 0o640);
    fs.symlinkSync("../shared.txt", path.join(cwd, "b/main.tf"));
    expect(run(cwd, ["--fix", "a", "b/main.tf"]).stderr).toContain("Fixed 2 findings in 2 files");
    expect(fs.statSync(path.join(cwd, "a/main.tf")).mode & 0o777).toBe(0o640);
    expect(fs.lstatSync(path.join(cwd, "b/main.tf")).isSymbolicLink()).toBe(true);
  });

  test("refuses a read-only file", () => {
    const cwd = repositoryWith(FILES);
    fs.chmodSync(path.join(cwd, "b/main.tf"), 0o444);
    const { status, stderr } = run(cwd, ["--fix"]);
    expect(stderr).toBe("tfkubelint: b/main.tf cannot be written: it is read-only. No file was changed\n");
    expect([status, contentsOf(cwd)]).toEqual([2, FILES]);
  });
});

test.runIf(process.getuid?.() === 0)("as root, a file keeps its owner, and a new file gets its folder's", () => {
  const cwd = repositoryWith(OLD);
  for (const name of ["new", "new/a.tf"]) fs.chownSync(path.join(cwd, name), 1234, 5678);
  run(cwd, MIGRATE);
  expect(contentsOf(cwd)).toEqual(finished());
  for (const name of ["new/a.tf", "new/tfkubelint-migration.tf"])
    expect(fs.statSync(path.join(cwd, name))).toMatchObject({ uid: 1234, gid: 5678 });
});

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { COMMANDS } from "../../src/cli/flags.js";
import { withProgress } from "../../src/cli/progress.js";
import { rules } from "../../src/index.js";
import { COMMAND, repositoryWith, run, writeFiles } from "../support/command.js";
import { ASSUMED, BAD, BROKEN, configMap, GOOD, RACE } from "../support/snippets.js";

const FAILING = { "main.tf": configMap(BAD) };

test.each([
  ["nothing", configMap(GOOD), "", 0],
  ["an error", configMap(BAD), "", 1],
  ["an error", configMap(BAD), "--fail-on never", 0],
  ["a warning", RACE, "", 1],
  ["a warning", RACE, "--fail-on error", 0],
  ["a note", ASSUMED, "", 0],
  ["a note", ASSUMED, "--fail-on note", 1],
  ["a broken file", BROKEN, "--fail-on never", 2],
])("the exit code for %s (%#)", (_, text, args, status) => {
  expect(run(repositoryWith({ "main.tf": text }), args.split(" ").filter(Boolean)).status).toBe(status);
});

test.each([
  ["--formt json", 'did you mean "--format"'],
  ["--format sarf", "--format must be one of"],
  ["--fail-on fatal", "--fail-on must be one of"],
  ["--output", "needs a value"],
  ["--var hunter2", "--var takes NAME=VALUE"],
  ["-f json -f sarif", "the same place"],
  ["--kubernetes-version new", "must look like"],
  ["--write-baseline a --baseline b", "cannot be used with"],
  ["--watch --write-baseline a", "cannot be used with"],
  ["--watch missing", "no such file"],
  ["-o main.tf/report", "cannot be written"],
  [".git", "no Terraform files"],
  ["explain nothing", "is not a rule"],
  ["completion", "needs a shell"],
])("%s is refused in a line", (args, message) => {
  const { status, stdout, stderr } = run(repositoryWith(FAILING), args.split(" "));
  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr).toMatch(/^tfkubelint: .*\n$/);
  expect(stderr).toContain(message);
});

test("a broken file goes to standard error, and the rest is still reported", () => {
  const { status, stdout, stderr } = run(repositoryWith({ ...FAILING, "b/main.tf": BROKEN }), ["-f", "compact"]);
  expect(status).toBe(2);
  expect(stdout).toMatch(/^main.tf:3:12: error: .*\n$/);
  expect(stderr).toMatch(/^b\/main.tf:2:\d+: error: .*\n$/);
});

test("--var and --var-file reach the root", () => {
  const folder = repositoryWith({ "main.tf": `variable "n" {}\n${configMap("var.n")}`, "x.tfvars": `n = ${BAD}` });
  const statuses = [[], ["--var-file", "x.tfvars"], ["--var", "n=Bad_Name"]].map((args) => run(folder, args).status);
  expect(statuses).toEqual([0, 1, 1]);
});

test.each([
  ["--var n=Bad_Name --var-file good.tfvars", 0],
  ["--var-file=good.tfvars --var=n=Bad_Name", 1],
  ["--var n=good --var-file good.tfvars --var n=Bad_Name --var-file good.tfvars", 0],
])("in %s, the later flag wins", (args, status) => {
  const files = { "main.tf": `variable "n" {}\n${configMap("var.n")}`, "good.tfvars": `n = ${GOOD}` };
  expect(run(repositoryWith(files), args.split(" ")).status).toBe(status);
});

test.each([
  [{}, false],
  [{ FORCE_COLOR: "1" }, true],
  [{ FORCE_COLOR: "0" }, false],
  [{ FORCE_COLOR: "1", NO_COLOR: "1" }, false],
])("colour into a pipe with %o: %s", (env, isColoured) => {
  expect(run(repositoryWith(FAILING), [], env).stdout.includes("\u001b[")).toBe(isColoured);
});

test("one run writes several formats, with no colour in files", () => {
  const folder = repositoryWith(FAILING);
  const { status, stdout } = run(folder, ["-f", "pretty", "-o", "out/a.txt", "-f", "json=out/b.json"], {
    FORCE_COLOR: "1",
  });
  expect([status, stdout]).toEqual([1, ""]);
  expect(readdirSync(path.join(folder, "out"))).toEqual(["a.txt", "b.json"]);
  expect(readFileSync(path.join(folder, "out/a.txt"), "utf8")).toMatch(/^error\[invalid-name\]/);
});

test.runIf(existsSync("/dev/full"))("a full disk is said in words", () => {
  expect(run(repositoryWith(FAILING), ["-o", "/dev/full"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("the disk is full"),
  });
});

test("a closed pipe changes nothing", async () => {
  const child = spawn(process.execPath, [COMMAND], { cwd: repositoryWith(FAILING) });
  child.stdout.destroy();
  const [stderr, [status]] = await Promise.all([child.stderr.toArray(), once(child, "exit")]);
  expect([status, stderr]).toEqual([1, []]);
});

test("--help has examples, and it and the reference have every flag", () => {
  const reference = readFileSync("docs/cli.md", "utf8");
  for (const [command, { flags }] of Object.entries(COMMANDS)) {
    const { stdout } = run(".", [command, "--help"]);
    expect(reference).toContain(`tfkubelint ${command}`);
    for (const flag of Object.keys(flags)) for (const text of [stdout, reference]) expect(text).toContain(`--${flag}`);
  }
  expect(run(".", ["--help"]).stdout).toContain("Examples:");
});

test("--version, rules and explain", () => {
  expect(run(".", ["--version"]).stdout.trim()).toBe(JSON.parse(readFileSync("package.json", "utf8")).version);
  const listed = run(".", ["rules"]).stdout;
  expect(listed.match(/^\S+/gm).sort()).toEqual(rules.map(({ id }) => id));
  expect(listed).toMatch(/^invalid-name +error +(fix)? +objects +\w/m);
  expect(run(".", ["explain", "invalid-name"]).stdout).toBe(readFileSync("docs/rules/invalid-name.md", "utf8"));
});

test.each([
  ["expl", "explain"],
  ["--fail", "--fail-on --fail-on-unchecked"],
  ["envs --fail-on w", "warning"],
  ["-f git", "github gitlab"],
  ["explain invalid-na", "invalid-name"],
  ["--config r", ""],
])("bash completes %s", (typed, expected) => {
  const script = `${run(".", ["completion", "bash"]).stdout}
    COMP_WORDS=(tfkubelint "$@"); COMP_CWORD=$#; _tfkubelint; echo "\${COMPREPLY[*]}"`;
  expect(spawnSync("bash", ["-c", script, "bash", ...typed.split(" ")], { encoding: "utf8" }).stdout).toBe(
    `${expected}\n`,
  );
});

test.each([
  [true, ["\r\u001b[K2 of 3 modules", "\r\u001b[K"]],
  [false, []],
])("progress shows after a second, and only on a screen (%s)", async (isInteractive, expected) => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const written: string[] = [];
  const write = (text: string) => void written.push(text);
  await withProgress({ cwd: ".", out: write, err: write, colour: false, isInteractive }, async (onProgress) => {
    onProgress?.(1, 3);
    vi.advanceTimersByTime(1000);
    onProgress?.(2, 3);
  });
  expect(written).toEqual(expected);
});

describe("the VS Code task", () => {
  const [{ command, problemMatcher }] = JSON.parse(readFileSync("editors/vscode/tasks.json", "utf8")).tasks;

  test("its matcher reads findings and errors", () => {
    const { stdout, stderr } = run(repositoryWith({ "a b/main.tf": ASSUMED, "c.tf": BROKEN }), ["-f", "compact"]);
    const { regexp, ...groups } = problemMatcher.pattern;
    const problems = (stdout + stderr)
      .trimEnd()
      .split("\n")
      .map((line) =>
        Object.fromEntries(
          Object.entries<number>(groups).map(([name, group]) => [name, new RegExp(regexp).exec(line)?.[group]]),
        ),
      );
    expect(problems).toMatchObject([
      {
        file: "a b/main.tf",
        line: "6",
        column: "12",
        severity: "note",
        code: "invalid-name",
        message: expect.stringMatching(/default$/),
      },
      { file: "c.tf", line: "2", severity: "error", code: undefined },
    ]);
  });

  test("its --watch lints after each change, outlives a bad config and ends on Ctrl-C", async () => {
    const folder = repositoryWith(FAILING);
    const child = spawn(
      "sh",
      ["-c", 'exec "$@" 2>&1', "sh", process.execPath, COMMAND, ...command.split(" ").slice(1)],
      { cwd: folder },
    );
    onTestFinished(() => void child.kill());
    let output = "";
    child.stdout.on("data", (chunk) => (output += chunk));
    const { beginsPattern, endsPattern } = problemMatcher.background;
    const round = async (files: Record<string, string>, expected: string) => {
      output = "";
      writeFiles(folder, files);
      await vi.waitFor(
        () => expect(output).toMatch(new RegExp(`${beginsPattern}\n${expected}${endsPattern}`, "m")),
        60_000,
      );
    };
    await round({}, "main.tf:3:12: error: .*\n");
    await round({ "main.tf": configMap(GOOD) }, "");
    // The watcher drops a write that closely follows another.
    for (const [name, wait] of [
      [BAD, 56],
      ['"Other_Name"', 30],
    ] as const) {
      writeFiles(folder, { "main.tf": configMap(name) });
      await setTimeout(wait);
    }
    writeFiles(folder, { "main.tf": configMap('"Last_Name"') });
    await round({}, "main.tf:3:12: error: .*Last_Name.*\n");
    await round({ "main.tf": configMap(GOOD) }, "");
    await round({ "more.tf": RACE }, "more.tf:12:19: warning: .*\n");
    await round({ ".tfkubelint.yaml": "rule: {}" }, "tfkubelint: .tfkubelint.yaml:1:1: .*\n");
    child.kill("SIGINT");
    expect(await once(child, "exit")).toEqual([0, null]);
  });
});

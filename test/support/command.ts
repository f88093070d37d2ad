import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { onTestFinished } from "vitest";

export const COMMAND = path.resolve("dist/tfkubelint.cjs");

export function writeFiles(folder: string, files: Record<string, string>) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), text);
  }
}

/** A repository on disk that lasts for one test. */
export function repositoryWith(files: Record<string, string>) {
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), "tfkubelint-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  writeFiles(folder, { ".git/HEAD": "", ...files });
  return folder;
}

/** Runs the built command. */
export function run(cwd: string, args: string[] = [], env: Record<string, string> = {}) {
  return spawnSync(process.execPath, [COMMAND, ...args], {
    cwd,
    env: { XDG_CACHE_HOME: process.env.XDG_CACHE_HOME, ...env },
    encoding: "utf8",
  });
}

export function git(cwd: string, ...args: string[]) {
  const settings = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
  return execFileSync("git", [...settings, ...args], { cwd, encoding: "utf8", stdio: "pipe" });
}

/** A real git repository, with the files in its one commit. */
export function committed(files: Record<string, string>) {
  const folder = repositoryWith(files);
  rmSync(path.join(folder, ".git"), { recursive: true });
  for (const command of [["init"], ["add", "."], ["commit", "-m", "first"]]) git(folder, ...command);
  return folder;
}

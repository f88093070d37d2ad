import { spawnSync } from "node:child_process";

/** What git prints, or nothing if it fails or is missing. It only reads: no lock is taken, and nothing is fetched. */
export function git(repository: string, ...args: string[]): Buffer | undefined {
  const { status, stdout } = spawnSync("git", ["--no-optional-locks", "-c", "core.fsmonitor=false", ...args], {
    cwd: repository,
    env: { ...process.env, GIT_NO_LAZY_FETCH: "1" },
    maxBuffer: Infinity,
  });
  return status === 0 ? stdout : undefined;
}

/** As `git`, for a command that is given `-z`. */
export function gitFields(repository: string, ...args: string[]): string[] | undefined {
  return git(repository, ...args)
    ?.toString()
    .split("\0")
    .slice(0, -1);
}

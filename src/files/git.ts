import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";

/** Git sets these for a hook. They are about the hook's repository, and would mislead git in a submodule. */
const OF_ONE_REPOSITORY = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX)$/;

function environmentIn(repository: string): NodeJS.ProcessEnv {
  const findsItself = existsSync(path.join(repository, ".git"));
  const kept = Object.entries(process.env).filter(([name]) => !findsItself || !OF_ONE_REPOSITORY.test(name));
  return { ...Object.fromEntries(kept), GIT_NO_LAZY_FETCH: "1" };
}

/** What git prints, or nothing if it fails or is missing. It only reads: no lock is taken, and nothing is fetched. */
export function git(repository: string, ...args: string[]): Buffer | undefined {
  const { status, stdout } = spawnSync("git", ["--no-optional-locks", "-c", "core.fsmonitor=false", ...args], {
    cwd: repository,
    env: environmentIn(repository),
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

/** Options that switch off every filter. To compare a file, git would run the program that .gitattributes chooses. */
export function withoutFilters(repository: string): string[] {
  const keys = gitFields(repository, "config", "-z", "--name-only", "--get-regexp", "^filter[.]") ?? [];
  const filters = new Set(keys.map((key) => key.slice(0, key.lastIndexOf("."))));
  return [...filters].flatMap((filter) =>
    ["clean=", "process=", "required=false"].flatMap((setting) => ["-c", `${filter}.${setting}`]),
  );
}

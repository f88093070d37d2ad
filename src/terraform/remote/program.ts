import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { causeOf } from "../../files/file-system.js";
import { withCleanUp } from "../../files/scratch.js";
import { FetchError, FetchLimitError } from "../../support/fetch-error.js";
import { LimitError, LIMITS } from "../../support/limits.js";

const SIZE_POLL_MS = 1000;
const MOST_OUTPUT = 16 * 1024 * 1024;

export interface Output {
  readonly stdout: string;
  readonly stderr: string;
  readonly succeeded: boolean;
}

/** Throws a `FetchLimitError` if a download is too large. Files may come and go meanwhile. */
export function checkSize(folder: string): void {
  let [bytes, count] = [0, 0];
  const folders = [folder];
  for (const each of folders) {
    try {
      for (const entry of fs.readdirSync(each, { withFileTypes: true })) {
        const file = path.join(each, entry.name);
        if (entry.isDirectory()) folders.push(file);
        else bytes += fs.lstatSync(file, { throwIfNoEntry: false })?.size ?? 0;
        count += 1;
      }
    } catch {
      continue;
    }
    if (bytes > LIMITS.downloadBytes) throw pastLimit("its size in bytes", LIMITS.downloadBytes);
    if (count > LIMITS.downloadFiles) throw pastLimit("the number of its files", LIMITS.downloadFiles);
  }
}

function pastLimit(what: string, limit: number): FetchLimitError {
  return new FetchLimitError(new LimitError(what, limit).message);
}

/** The user's logins and proxies stay. What would move the download, add arguments or log a token does not. */
function environmentIn(folder: string): NodeJS.ProcessEnv {
  const isDropped = /^(TF_(CLI_ARGS|LOG|WORKSPACE|VAR_)|GIT_(DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|COMMON_DIR)$)/;
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !isDropped.test(name))),
    TF_DATA_DIR: path.join(folder, ".terraform"),
    CHECKPOINT_DISABLE: "1",
    GIT_TERMINAL_PROMPT: "0",
    // Terraform unpacks archives from there, and they count towards the size.
    TMPDIR: folder,
  };
}

/**
 * Runs a program in a scratch folder, with no shell and within the limits of a download. It is ended as soon as its
 * output matches `isEnough`. Nothing if there is no such program.
 */
export function runProgram(
  program: string,
  args: readonly string[],
  folder: string,
  isEnough?: RegExp,
): Promise<Output | undefined> {
  // In a group of its own, so that the git or ssh that it starts ends with it.
  const hasGroup = process.platform !== "win32";
  const env = environmentIn(folder);
  const child = spawn(program, args, { cwd: folder, env, stdio: ["ignore", "pipe", "pipe"], detached: hasGroup });
  let isOver = false;
  const end = (): void => {
    try {
      if (child.pid !== undefined && !isOver) process.kill(hasGroup ? -child.pid : child.pid, "SIGKILL");
    } catch {
      // It has ended by itself.
    }
  };
  const timers: NodeJS.Timeout[] = [];
  const outcome = new Promise<Output | undefined>((resolve, reject) => {
    const output = { stdout: "", stderr: "" };
    const late = new FetchLimitError(`it took longer than the limit of ${LIMITS.downloadSeconds} seconds`);
    timers.push(setTimeout(reject, LIMITS.downloadSeconds * 1000, late));
    timers.push(setInterval(() => void Promise.resolve(folder).then(checkSize).catch(reject), SIZE_POLL_MS));
    for (const stream of ["stdout", "stderr"] as const) {
      child[stream].setEncoding("utf8").on("data", (text: string) => {
        if (output[stream].length < MOST_OUTPUT) output[stream] += text;
        if (stream === "stdout" && isEnough?.test(output.stdout)) resolve({ ...output, succeeded: true });
      });
    }
    child.on("error", (error: NodeJS.ErrnoException) =>
      error.code === "ENOENT" ? resolve(undefined) : reject(new FetchError(`${program} cannot run: ${causeOf(error)}`)),
    );
    child.on("close", (code) => {
      isOver = true;
      resolve({ ...output, succeeded: code === 0 });
    });
  });
  return withCleanUp(
    () => outcome,
    () => {
      timers.forEach(clearTimeout);
      end();
    },
  );
}

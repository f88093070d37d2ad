import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { causeOf } from "./file-system.js";
import { withCleanUp } from "./scratch.js";
import { FetchError, FetchLimitError } from "../support/fetch-error.js";
import { LimitError, LIMITS } from "../support/limits.js";

const SIZE_POLL_MS = 1000;
/** Helm lists every version of every chart in a repository. */
const MOST_OUTPUT = 256 * 1024 * 1024;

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

export interface Running {
  readonly env?: NodeJS.ProcessEnv;
  /** The program is ended as soon as its output matches this. */
  readonly isEnough?: RegExp;
  /** It may ask for a passphrase on the terminal. Then only it is ended, and not what it has started. */
  readonly mayPrompt?: boolean;
}

/** Runs a program in a scratch folder, with no shell and within the limits of a download. Nothing if there is no such program. */
export function runProgram(
  program: string,
  args: readonly string[],
  folder: string,
  { env, isEnough, mayPrompt }: Running = {},
): Promise<Output | undefined> {
  // In a group of its own, so that the git or ssh that it starts ends with it.
  const hasGroup = process.platform !== "win32" && !mayPrompt;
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
      // What the program has started may still hold these open.
      for (const stream of [child.stdout, child.stderr]) stream.destroy();
    },
  );
}

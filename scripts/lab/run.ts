import { execFile } from "node:child_process";

export interface Outcome {
  readonly code: number;
  readonly stdout: string;
  readonly stderr: string;
}

/** Runs a program to its end. A failing exit code is an answer here, not an exception. */
export function run(file: string, args: readonly string[], env: NodeJS.ProcessEnv, cwd?: string): Promise<Outcome> {
  return new Promise((resolve, reject) => {
    const options = { cwd, env, maxBuffer: 256 * 1024 * 1024, timeout: 300_000 };
    execFile(file, args, options, (error, stdout, stderr) => {
      if (error && typeof error.code !== "number") reject(error);
      else resolve({ code: Number(error?.code ?? 0), stdout, stderr });
    }).stdin?.end();
  });
}

/** The standard output of a step that has to succeed. */
export function outputOf(outcome: Outcome): string {
  if (outcome.code !== 0) throw new Error(outcome.stderr || outcome.stdout);
  return outcome.stdout;
}

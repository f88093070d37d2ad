import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const cleanUps: (() => void)[] = [];

function interrupted(signal: NodeJS.Signals): void {
  for (const cleanUp of cleanUps.toReversed()) cleanUp();
  for (const each of SIGNALS) process.off(each, interrupted);
  process.kill(process.pid, signal);
}

/** Runs `cleanUp` after the work, and also if a signal ends the process before that. */
export async function withCleanUp<T>(work: () => Promise<T>, cleanUp: () => void): Promise<T> {
  if (cleanUps.push(cleanUp) === 1) for (const signal of SIGNALS) process.on(signal, interrupted);
  try {
    return await work();
  } finally {
    cleanUps.splice(cleanUps.indexOf(cleanUp), 1);
    if (cleanUps.length === 0) for (const signal of SIGNALS) process.off(signal, interrupted);
    cleanUp();
  }
}

/** A folder that only this user can read, for as long as the work takes. It is outside every cache, so it may hold a login. */
export function withScratchFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "tfkubelint-fetch-")));
  return withCleanUp(
    () => work(folder),
    () => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 }),
  );
}

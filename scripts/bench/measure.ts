import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { program } from "../lab/packages.js";

export const BUILT: string = fileURLToPath(new URL("../../dist/tfkubelint.cjs", import.meta.url));

/** The command on some Node, with no flag that makes it faster or slower. */
export function oursOn(node: string): string[] {
  return [node, BUILT, "--format", "json", "--fail-on", "never"];
}

export const UNCACHED: readonly string[] = [...oursOn(process.execPath), "--no-cache"];

/** A Node to run the command on. */
export interface Runtime {
  readonly name: string;
  readonly node: string;
}

export interface Measure {
  readonly seconds: number;
  /** Of the largest process. */
  readonly megabytes: number;
  /** It was stopped, so the figures are lower bounds. */
  readonly isCut: boolean;
  /** The time of the command that ran in turn with it, as a multiple of its own. */
  readonly ratio?: number;
}

export interface MeasureOptions {
  readonly most?: number;
  readonly cap?: number;
  readonly env?: NodeJS.ProcessEnv;
  readonly before?: () => void;
  /** A short command to run in turn with it. A shared machine changes its speed too often to time them one after the other. */
  readonly beside?: readonly string[];
}

// Node reads that file at every start, which would add the same to us and to `node -e 0`, and flatter the ratio.
const ENV = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
const TIMED_OUT = [124, 137];

export function percentile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1] ?? NaN;
}

/** The median of as many runs as fit in about ten seconds, at most `most`. `before` precedes each.
 * Throws if the command fails. */
export async function measure(
  command: readonly string[],
  cwd: string,
  { most = 31, cap = 300, env = {}, before, beside }: MeasureOptions = {},
): Promise<Measure> {
  const time = await program("time", "time", "1.9");
  const runs: number[] = [];
  const ratios: number[] = [];
  const once = (words: readonly string[]): { seconds: number; stderr: string; isCut: boolean } => {
    const [file = "", ...args] = words;
    const start = performance.now();
    const { status, stderr } = spawnSync(file, args, {
      cwd,
      env: { ...ENV, ...env },
      encoding: "utf8",
      stdio: ["ignore", "ignore", "pipe"],
      maxBuffer: 2 ** 28,
    });
    // Exit codes up to 2 mean findings, or files that do not parse.
    if (status === null || (status > 2 && !TIMED_OUT.includes(status)))
      throw new Error(`${words.join(" ")} failed: ${stderr.slice(-500)}`);
    return { seconds: (performance.now() - start) / 1000, stderr, isCut: TIMED_OUT.includes(status) };
  };
  // The first run warms the caches and gives the memory. For a slow command it is the only one.
  before?.();
  const first = once([time, "-f", "%M", "timeout", "-k", "5", String(cap), ...command]);
  while (runs.length < Math.min(most, Math.floor(10 / first.seconds))) {
    before?.();
    const { seconds } = once(command);
    runs.push(seconds);
    if (beside) ratios.push(once(beside).seconds / seconds);
  }
  return {
    seconds: runs.length > 0 ? percentile(runs, 0.5) : first.seconds,
    megabytes: Number(first.stderr.trim().split("\n").at(-1)) / 1024,
    isCut: first.isCut,
    ratio: ratios.length > 0 ? percentile(ratios, 0.5) : undefined,
  };
}

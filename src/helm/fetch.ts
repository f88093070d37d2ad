import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { causeOf, disk } from "../files/file-system.js";
import { makeFolders } from "../files/write-file.js";
import { FetchError, FetchLimitError } from "../support/fetch-error.js";
import { LIMITS } from "../support/limits.js";
import { loadChart } from "./chart/load.js";

/** What to give `helm pull`: a chart in a repository, or a whole URL alone. */
export interface Download {
  readonly reference: string;
  readonly repository: string | undefined;
  readonly version: string;
}

/** Helm quotes the URLs that fail, and a query may hold a token. */
function withoutQueries(message: string): string {
  return message.replace(/\?[^\s"]+/g, "");
}

const MOST_OUTPUT = 256 * 1024 * 1024;

/** Gives its output, or throws a `FetchError`. No shell reads the arguments, and none of the user's can become a flag. */
export async function runHelm(args: readonly string[], folder: string): Promise<string> {
  try {
    const { stdout } = await promisify(execFile)("helm", args, {
      cwd: folder,
      timeout: LIMITS.downloadSeconds * 1000,
      killSignal: "SIGKILL",
      maxBuffer: MOST_OUTPUT,
    });
    return stdout;
  } catch (error) {
    const { code, killed, stderr = "" } = error as { code?: unknown; killed?: boolean; stderr?: string };
    if (code === "ENOENT") throw new FetchError("--fetch needs helm, which is not on the PATH", true);
    if (killed) throw new FetchLimitError(`it took longer than the limit of ${LIMITS.downloadSeconds} seconds`);
    throw new FetchError(withoutQueries(/^Error: (.*)/m.exec(stderr)?.[1] ?? causeOf(error).split("\n", 1).join()));
  }
}

/** Downloads a chart with the user's own Helm. It appears in `folder` whole or not at all, named by `nameFor`. */
export async function pullChart(
  request: Download,
  folder: string,
  nameFor: (version: string) => string,
): Promise<void> {
  let staging: string | undefined;
  try {
    makeFolders(folder);
    staging = fs.mkdtempSync(path.join(folder, ".download-"));
    const { reference, repository, version } = request;
    const options = [
      repository && `--repo=${repository}`,
      version && `--version=${version}`,
      `--destination=${staging}`,
    ];
    await runHelm(["pull", ...options.filter((option): option is string => Boolean(option)), "--", reference], staging);
    const archive = path.join(staging, fs.readdirSync(staging)[0] ?? "");
    fs.renameSync(archive, path.join(folder, nameFor(loadChart(disk, archive).version)));
  } catch (error) {
    throw error instanceof FetchError ? error : new FetchError(causeOf(error));
  } finally {
    if (staging) fs.rmSync(staging, { recursive: true, force: true });
  }
}

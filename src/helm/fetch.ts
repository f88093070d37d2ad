import fs from "node:fs";
import path from "node:path";
import { causeOf, disk } from "../files/file-system.js";
import { runProgram } from "../files/program.js";
import { withCleanUp } from "../files/scratch.js";
import { makeFolders } from "../files/write-file.js";
import { FetchError } from "../support/fetch-error.js";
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

/** Gives its output, or throws a `FetchError`. No shell reads the arguments, and none of the user's can become a flag. */
export async function runHelm(args: readonly string[], folder: string): Promise<string> {
  const output = await runProgram("helm", args, folder, { mayPrompt: true });
  if (!output) throw new FetchError("--fetch needs helm, which is not on the PATH", true);
  if (output.succeeded) return output.stdout;
  const [, cause = "helm failed, and did not say why"] =
    /^Error: (.*)/m.exec(output.stderr) ?? /(\S.*)/.exec(output.stderr) ?? [];
  throw new FetchError(withoutQueries(cause));
}

/** Downloads a chart with the user's own Helm. It appears in `folder` whole or not at all, named by `nameFor`. */
export async function pullChart(
  { reference, repository, version }: Download,
  folder: string,
  nameFor: (version: string) => string,
): Promise<void> {
  async function pullInto(staging: string): Promise<void> {
    const options = [
      repository && `--repo=${repository}`,
      version && `--version=${version}`,
      `--destination=${staging}`,
    ];
    await runHelm(["pull", ...options.filter((option): option is string => Boolean(option)), "--", reference], staging);
    const archive = path.join(staging, fs.readdirSync(staging)[0] ?? "");
    fs.renameSync(archive, path.join(folder, nameFor(loadChart(disk, archive).version)));
  }

  try {
    makeFolders(folder);
    const staging = fs.mkdtempSync(path.join(folder, ".download-"));
    await withCleanUp(
      () => pullInto(staging),
      () => fs.rmSync(staging, { recursive: true, force: true }),
    );
  } catch (error) {
    throw error instanceof FetchError ? error : new FetchError(causeOf(error));
  }
}

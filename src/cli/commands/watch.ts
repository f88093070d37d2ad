import { once } from "node:events";
import path from "node:path";
import { watch } from "chokidar";
import { readBaseline } from "../../engine/baseline/baseline-file.js";
import { openGivenPaths } from "../../engine/run/project.js";
import { POLL_MS } from "../../engine/workspace/chart-cache-watch.js";
import { Workspace } from "../../engine/workspace/workspace.js";
import { causeOf } from "../../files/file-system.js";
import { isInside } from "../../files/paths.js";
import { RULES } from "../../rules/index.js";
import { SKIPPED_FOLDERS } from "../../terraform/load/discover.js";
import type { Arguments } from "../arguments.js";
import { OutputFiles } from "../output-files.js";
import { destinationsOf, tellFailure, tellRemarks, tellStaleEntries, writeReports } from "../output.js";
import { EXIT, type Terminal } from "../terminal.js";

const CLEAR_SCREEN = "\u001b[H\u001b[2J\u001b[3J";
// For 50 ms after a change to a file, the watcher drops further changes to it. So each is handled after that time.
const BLIND_MS = 60;
// A save, or a switch of branches, is a burst of events.
const SETTLE_MS = 20;

/** Lints, and again after each change that matters, until the user interrupts it. */
export async function watchCommand(args: Arguments, terminal: Terminal): Promise<number> {
  args.refuseTogether("watch", ["write-baseline", "fix", "fix-unsafe", "diff", "since"]);
  const destinations = destinationsOf(args);
  const outputs = new OutputFiles(
    destinations.map(({ file }) => file),
    { ...args.lintOptions, cwd: terminal.cwd },
  );
  const options = { ...args.lintOptions, cwd: terminal.cwd, onRead: outputs.onRead };
  const workspace = new Workspace(options, RULES);
  // This throws if the run cannot start. The first lint waits for the watcher, so that no change falls between the two.
  const project = openGivenPaths(options, RULES);
  const { repository, cwd } = project;
  readBaseline(project, options.baseline);

  let last = "";
  async function report(): Promise<void> {
    const outcome = await workspace.lint().then(
      (result) => ({ result }),
      (error: unknown) => ({ error }),
    );
    // Writing a report into the watched tree is a change too.
    const signature = "result" in outcome ? JSON.stringify(outcome.result) : String(outcome.error);
    if (signature === last) return;
    last = signature;
    terminal.err(`${terminal.isInteractive ? CLEAR_SCREEN : ""}tfkubelint: linting\n`);
    try {
      if ("error" in outcome) throw outcome.error;
      outputs.refuseInputs();
      tellRemarks(outcome.result, args, terminal);
      tellStaleEntries(outcome.result, terminal);
      writeReports(outcome.result, destinations, terminal);
    } catch (error) {
      tellFailure(error, terminal);
    }
    terminal.err("tfkubelint: watching for changes; press Ctrl-C to stop\n");
  }

  const inputs = ["config", "baseline", "var-file"]
    .flatMap((flag) => args.all(flag))
    .map((file) => path.resolve(cwd, file));
  const watcher = watch([repository, ...inputs.filter((file) => !isInside(repository, file))], {
    ignored: (file) => SKIPPED_FOLDERS.has(path.basename(file)),
    ignoreInitial: true,
    ignorePermissionErrors: true,
    followSymlinks: false,
  });
  let timer: NodeJS.Timeout | undefined;
  function changed(event: string, file: string): void {
    const matters = event === "change" ? workspace.edited(file) : workspace.addedOrRemoved(file);
    if (!matters) return;
    clearTimeout(timer);
    timer = setTimeout(() => void report(), SETTLE_MS).unref();
  }
  watcher.on("all", (event, file) => setTimeout(changed, BLIND_MS, event, file).unref());
  setInterval(() => workspace.pollOutside() && void report(), POLL_MS).unref();
  watcher.on("ready", () => void report());
  const [failure] = (await Promise.race([once(watcher, "error"), once(process, "SIGINT").then(() => [])])) as unknown[];
  clearTimeout(timer);
  await watcher.close();
  if (failure) terminal.err(`tfkubelint: the files cannot be watched: ${causeOf(failure)}\n`);
  return failure ? EXIT.incomplete : EXIT.clean;
}

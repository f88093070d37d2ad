import { Downloads, type OnDownload } from "../engine/fetch/downloads.js";
import { fetchProject } from "../engine/fetch/fetch-project.js";
import { openProject } from "../engine/run/project.js";
import { openEarlier } from "../engine/since/earlier-side.js";
import { logLine } from "../report/escape.js";
import { RULES } from "../rules/index.js";
import type { Arguments } from "./arguments.js";
import { ERASE_LINE } from "./progress.js";
import type { Terminal } from "./terminal.js";

/** A longer line would wrap on a narrow screen, and could not be written over. */
const LONGEST_PROGRESS = 79;

/** `--fetch`: the only way to the network. What cannot be downloaded is then counted as not checked. */
export async function fetchMissing(args: Arguments, terminal: Terminal): Promise<void> {
  const options = { ...args.lintOptions, cwd: terminal.cwd };
  const project = openProject(options, RULES);
  const earlier = options.since && openEarlier(project, options.since, options, RULES).project;
  const isRedrawn = terminal.isInteractive && !args.has("verbose");
  const onDownload: OnDownload = (name, number, total) => {
    const line = logLine(`downloading ${number} of ${total}: ${name}`);
    if (isRedrawn) terminal.err(ERASE_LINE + line.slice(0, LONGEST_PROGRESS));
    else if (args.has("verbose")) terminal.err(`tfkubelint: ${line}\n`);
  };
  // What both sides lack is tried once.
  const downloads = new Downloads(onDownload);
  try {
    for (const side of earlier ? [project, earlier] : [project]) await fetchProject(side, downloads);
  } finally {
    if (isRedrawn) terminal.err(ERASE_LINE);
  }
  for (const line of [...downloads.failures].sort()) terminal.err(`tfkubelint: ${logLine(line)}\n`);
}

import { fetchCharts } from "../engine/charts/fetch.js";
import { openProject } from "../engine/run/project.js";
import { openEarlier } from "../engine/since/earlier-side.js";
import { logLine } from "../report/escape.js";
import { RULES } from "../rules/index.js";
import type { Arguments } from "./arguments.js";
import type { Terminal } from "./terminal.js";

/** `--fetch`: the only way to the network. A chart that cannot be downloaded is then counted as not checked. */
export async function fetchMissingCharts(args: Arguments, terminal: Terminal): Promise<void> {
  const options = { ...args.lintOptions, cwd: terminal.cwd };
  const project = openProject(options, RULES);
  const earlier = options.since && openEarlier(project, options.since, options, RULES).project;
  // What both sides lack and cannot get is told once.
  const failures = new Set<string>();
  for (const side of earlier ? [project, earlier] : [project]) await fetchCharts(side, (line) => failures.add(line));
  for (const line of failures) terminal.err(`tfkubelint: ${logLine(line)}\n`);
}

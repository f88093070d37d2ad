import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { program } from "../lab/packages.js";
import { compareDiff, compareDiffSizes } from "./changes.js";
import { compareCharts } from "./charts.js";
import { compareEditor } from "./editor.js";
import { writeMonorepo } from "./monorepo.js";
import { compareOverlays } from "./overlays.js";
import { compareParsers } from "./parsers.js";
import { comparePeers } from "./peers.js";
import { compareSizes } from "./scaling.js";

// docs/performance.md says how to run this.
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    generate: { type: "string", default: "100" },
    only: { type: "string", default: "peers,parser,editor,diff,overlays,scaling" },
    charts: { type: "string" },
    node: { type: "string", multiple: true, default: [] },
    cap: { type: "string", default: "300" },
  },
});
const scratch = mkdtempSync(join(tmpdir(), "tfkubelint-bench-"));
const wants = (part: string): boolean => values.only.split(",").includes(part);

try {
  const runtimes = [{ name: `Node ${process.versions.node}`, node: process.execPath }];
  for (const release of values.node)
    runtimes.push({ name: `Node ${release}`, node: await program("node", "nodejs", release) });
  const folders = positionals.map((folder) => resolve(process.env["INIT_CWD"] ?? ".", folder));
  if (folders.length === 0) {
    folders.push(join(scratch, "monorepo"));
    writeMonorepo(join(scratch, "monorepo"), { modules: Number(values.generate), applications: 6, instances: 2 });
  }
  for (const folder of folders) {
    if (wants("peers")) await comparePeers(folder, runtimes, Number(values.cap), scratch);
    if (wants("parser")) await compareParsers(folder);
    if (wants("editor")) await compareEditor(folder);
    if (wants("diff")) await compareDiff(folder, scratch);
  }
  if (values.charts)
    await compareCharts(resolve(process.env["INIT_CWD"] ?? ".", values.charts), runtimes, join(scratch, "charts"));
  if (wants("diff")) await compareDiffSizes(scratch);
  if (wants("overlays")) await compareOverlays(scratch);
  if (wants("scaling")) await compareSizes(scratch);
} finally {
  rmSync(scratch, { recursive: true });
}

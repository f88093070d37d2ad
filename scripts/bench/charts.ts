import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { program } from "../lab/packages.js";
import { measureCached } from "./cached.js";
import { measure, oursOn, type Runtime } from "./measure.js";

const CHARTS = 10;
/** One key that values.yaml does not list, so that the search for unread values runs too. */
const VALUES = "clusterName: demo\nnoSuchKey: 1\n";

function templateBytes(chart: string): number {
  const names = readdirSync(chart, { recursive: true, encoding: "utf8" }).filter((name) => name.includes("templates/"));
  return names.reduce((sum, name) => sum + statSync(join(chart, name)).size, 0);
}

function releaseOf(name: string): string {
  const values = `values = [file("values.yaml")]`;
  return `resource "helm_release" "${name}" {\n  name = "demo-${name}"\n  repository = "https://charts.test"\n  chart = "${name}"\n  ${values}\n}\n`;
}

/** Lints a release of each of the largest charts in a folder, and then all in one run, beside `helm template`. */
export async function compareCharts(folder: string, runtimes: readonly Runtime[], scratch: string): Promise<void> {
  const helm = await program("helm", "kubernetes-helm", "3.19");
  // The cache of results is used only outside the repository.
  const repository = join(scratch, "charts");
  const archives = join(repository, "cache", "charts.test");
  const largest = readdirSync(folder).sort((a, b) => templateBytes(join(folder, b)) - templateBytes(join(folder, a)));
  const names = largest.slice(0, CHARTS);
  const results = join(scratch, "charts-results");
  let edits = 0;
  const edit = (): void =>
    writeFileSync(join(repository, "values.yaml"), VALUES.replace("demo", `demo${(edits += 1)}`));
  const row = async (
    name: string,
    releases: readonly string[],
    theirs: number,
    beside?: readonly string[],
  ): Promise<void> => {
    writeFileSync(join(repository, "main.tf"), releases.map(releaseOf).join(""));
    for (const runtime of runtimes) {
      const command = [...oursOn(runtime.node), "--chart-cache", "cache"];
      const { empty, afterEdit } = await measureCached(command, repository, results, edit, { most: 21, beside });
      const cells = [empty, afterEdit].map(
        ({ seconds, megabytes, ratio = theirs / seconds }) =>
          `${seconds.toFixed(3)} s, ${ratio.toFixed(2)}×, ${megabytes.toFixed(0)} MB`,
      );
      console.log(`| ${name}, ${runtime.name} | ${theirs.toFixed(3)} s | ${cells.join(" | ")} |`);
    }
  };
  mkdirSync(archives, { recursive: true });
  writeFileSync(join(repository, "values.yaml"), VALUES);
  console.log(
    "\n| Chart | helm template | Ours with an empty cache | Ours after an edit to the values |\n| --- | --- | --- | --- |",
  );
  let total = 0;
  for (const name of names) {
    const archive = execFileSync(helm, ["package", join(folder, name), "-d", archives], { encoding: "utf8" })
      .replace(/^.*: /, "")
      .trim();
    const template = [helm, "template", `demo-${name}`, archive, "-f", "values.yaml"];
    const { seconds } = await measure(template, repository, { most: 7 });
    total += seconds;
    await row(name, [name], seconds, template);
  }
  await row(`All ${names.length} in one run`, names, total);
}

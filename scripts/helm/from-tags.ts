import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { disk } from "../../src/files/file-system.js";
import { loadChart } from "../../src/helm/chart/load.js";
import { compareVersions, parseVersion, satisfies } from "../../src/helm/versions.js";
import { cacheFolderOf } from "../../src/kubernetes/releases/chart-cache.js";
import type { RemoteChart } from "../../src/kubernetes/releases/remote-chart.js";
import { remoteDependency } from "../../src/kubernetes/releases/chart-store.js";

/** The git folder that holds the source of each chart repository, by its URL. */
export type Clones = ReadonlyMap<string, string>;

function git(clone: string, ...args: string[]): Buffer {
  return spawnSync("git", ["--git-dir", clone, ...args], { maxBuffer: 1 << 28 }).stdout;
}

/** Writes a chart as its newest fitting tag has it, with its dependencies. False if one of them has no tag. */
function exportChart({ repository, name, version }: RemoteChart, clones: Clones, target: string): boolean {
  const clone = clones.get(repository);
  if (!clone) return false;
  const tags = String(git(clone, "tag", "--list", `${name}[-/][0-9]*`, "helm-chart-*")) || String(git(clone, "tag"));
  const [newest] = tags
    .split("\n")
    .flatMap((tag) => {
      const own = parseVersion(/\d+\.\d+\.\d+$/.exec(tag)?.[0] ?? "");
      return own && satisfies(own, version) ? [{ tag, own }] : [];
    })
    .sort((a, b) => compareVersions(b.own, a.own));
  const folder = [`charts/${name}/`, `bitnami/${name}/`, `${name}/`, ""].find((one) =>
    new RegExp(`^name: ["']?${name}["']?\\s*$`, "m").test(
      String(git(clone, "show", `${newest?.tag}:${one}Chart.yaml`)),
    ),
  );
  if (!newest || folder === undefined) return false;
  fs.mkdirSync(target, { recursive: true });
  execFileSync("tar", ["-x", "-C", target], { input: git(clone, "archive", `${newest.tag}:${folder}`) });
  return loadChart(disk, target).dependencies.every((dependency) => {
    const [inner, remote] = [path.join(target, "charts", dependency.name), remoteDependency(dependency)];
    return fs.existsSync(inner) || (remote !== undefined && exportChart(remote, clones, inner));
  });
}

/** Fills the cache by hand, as a team without a network would. */
export function packageFromTag(chart: RemoteChart, clones: Clones, cache: string): void {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "tag-"));
  const folder = path.join(scratch, chart.name);
  if (exportChart(chart, clones, folder)) execFileSync("helm", ["package", folder, "-d", cacheFolderOf(cache, chart)]);
  fs.rmSync(scratch, { recursive: true });
}

// Lints real releases, prints each finding that rests on a chart for reading, and has Helm confirm the unread values.
// Usage: tsx scripts/helm/prove-corpus.ts CORPUS CACHE [URL=GIT_FOLDER…], where CORPUS holds a folder for each repository.
import fs from "node:fs";
import path from "node:path";
import { rootsOf } from "../../src/engine/roots/root.js";
import { openProject } from "../../src/engine/run/project.js";
import { disk } from "../../src/files/file-system.js";
import { type Data, Dict, Unknown } from "../../src/helm/data/data.js";
import { plain } from "../../src/helm/data/inspect.js";
import { lint, rules, UsageError } from "../../src/index.js";
import { cachedArchive } from "../../src/kubernetes/releases/chart-cache.js";
import { isPinned } from "../../src/kubernetes/releases/remote-chart.js";
import type { ReleaseChart } from "../../src/kubernetes/releases/release-chart.js";
import { packageFromTag } from "./from-tags.js";
import { changesNothing, type Tree } from "./without-keys.js";

const [corpus = "", folder = "", ...pairs] = process.argv.slice(2);
const chartCache = path.resolve(folder);
const clones = new Map(pairs.map((pair) => pair.split("=") as [string, string]));
const count = { releases: 0, read: 0, findings: 0, keys: 0, wrong: 0 };
const tried = new Set<string>();

function jsonOf(data: Data): unknown {
  const known = plain(data);
  if (known instanceof Dict) return Object.fromEntries([...known].map(([key, member]) => [key, jsonOf(member)]));
  return Array.isArray(known) ? known.map(jsonOf) : known instanceof Unknown ? "unknown" : known;
}

/** What the user wrote, without the doubt that an unknown document casts on all before it. */
function overlaid(base: unknown, over: unknown): unknown {
  if (!(base instanceof Object && over instanceof Object) || Array.isArray(base) !== Array.isArray(over))
    return over ?? base;
  for (const [key, member] of Object.entries(over)) (base as Tree)[key] = overlaid((base as Tree)[key], member);
  return base;
}

function* chartsIn(cwd: string): Generator<ReleaseChart> {
  const project = openProject({ cwd, chartCache }, rules);
  for (const { cluster } of rootsOf(project)) yield* cluster.charts;
}

function fillCache(cwd: string): void {
  for (const {
    release: { source },
    tree,
  } of chartsIn(cwd)) {
    if (tree || source.kind !== "remote" || !isPinned(source.chart) || tried.has(JSON.stringify(source))) continue;
    tried.add(JSON.stringify(source));
    packageFromTag(source.chart, clones, chartCache);
  }
}

function confirm({ release: { source, values }, tree, unreadValues }: ReleaseChart): void {
  count.releases += 1;
  if (tree) count.read += 1;
  const location =
    source.kind === "remote" ? cachedArchive(disk, chartCache, source.chart) : "path" in source && source.path;
  if (!location || unreadValues.length === 0) return;
  count.keys += unreadValues.length;
  if (
    changesNothing(
      location,
      values.layers.map(jsonOf).reduce(overlaid, {}) as Tree,
      unreadValues.map((unread) => unread.path),
    )
  )
    return;
  count.wrong += 1;
  console.log(`READ AFTER ALL: a value for ${location}`);
}

for (const name of fs.readdirSync(corpus)) {
  const cwd = path.resolve(corpus, name);
  try {
    fillCache(cwd);
    for (const chart of chartsIn(cwd)) confirm(chart);
    for (const { rule, level, resource = "", location, message, help } of (await lint({ cwd, chartCache })).findings) {
      if (!/^(data\.)?helm_/.test(resource) || /^(helm-set-|namespace-not-ordered)/.test(rule)) continue;
      count.findings += 1;
      console.log(`${name}/${location.file}:${location.line} ${level} ${rule}: ${message}; ${help}`);
    }
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
  }
}
console.log(`${count.read} of ${count.releases} releases have their chart, with ${count.findings} findings`);
console.log(`${count.keys} keys are unread; for ${count.wrong} releases Helm's output differs without them`);
process.exitCode = count.wrong === 0 ? 0 : 1;

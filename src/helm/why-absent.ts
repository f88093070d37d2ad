import path from "node:path";
import type { Absence } from "../files/absence.js";
import { withScratchFolder } from "../files/scratch.js";
import { FetchError } from "../support/fetch-error.js";
import { nearest } from "../support/nearest.js";
import { nearestVersion } from "../support/nearest-version.js";
import { type Download, runHelm } from "./fetch.js";
import { parseVersion, satisfies } from "./versions.js";

/** For a registry, Helm has only these words for "it does not exist". A refused login has 401 or 403. */
const NOT_IN_REGISTRY =
  /: not found$|status code 404\b|^could not locate a version matching|^unable to locate any tags/i;

async function answerOf(args: readonly string[], folder: string): Promise<string | undefined> {
  try {
    return await runHelm(args, folder);
  } catch (error) {
    if (error instanceof FetchError) return undefined;
    throw error;
  }
}

/** The repository's index decides. It is added to a list of repositories of our own, and not to the user's. */
async function inIndex(url: string, { reference, version }: Download, folder: string): Promise<Absence | undefined> {
  const own = [`--repository-config=${path.join(folder, "repositories.yaml")}`, `--repository-cache=${folder}`];
  if ((await answerOf(["repo", "add", ...own, "--", "index", url], folder)) === undefined) return undefined;
  const listing = await answerOf(["search", "repo", ...own, "--versions", "--devel", "--output=json"], folder);
  const entries = JSON.parse(listing ?? "[]") as { name: string; version: string }[];
  const versions = entries.filter(({ name }) => name === `index/${reference}`).map((entry) => entry.version);
  const names = new Set(entries.map(({ name }) => name.slice("index/".length)));
  // A server may show an empty index to those without a login.
  if (names.size === 0) return undefined;
  if (versions.length === 0) {
    const last = path.posix.basename(reference);
    return { lacks: "name", nearest: nearest(last, names) ?? [...names].find((name) => name.includes(last)) };
  }
  const mayFit = (other: string): boolean => {
    const parsed = parseVersion(other);
    return other === version || !parsed || satisfies(parsed, version || "*") !== false;
  };
  return versions.some(mayFit) ? undefined : { lacks: "version", nearest: nearestVersion(version, versions) };
}

/** The version of the chart that a registry gives for a tag or a range, if it has one. */
async function versionAt(reference: string, version: string, folder: string): Promise<string | undefined> {
  const chart = await answerOf(
    ["show", "chart", ...(version ? [`--version=${version}`] : []), "--", reference],
    folder,
  );
  return chart === undefined ? undefined : (/^version: "?([^\s"]+)/m.exec(chart)?.[1] ?? version);
}

/** Helm adds the chart's name to the repository. Gives the address without it, if it is there twice and that one exists. */
export async function withoutDoubledName({ reference, version }: Download): Promise<string | undefined> {
  const shorter = path.posix.dirname(reference);
  if (!reference.startsWith("oci://") || path.posix.basename(shorter) !== path.posix.basename(reference))
    return undefined;
  return (await withScratchFolder((folder) => versionAt(shorter, version, folder))) && shorter;
}

async function inRegistry({ reference, version }: Download, folder: string): Promise<Absence> {
  const [, major, minor = "0"] = /(\d+)(?:\.(\d+))?/.exec(version) ?? [];
  const respelt = version.startsWith("v") ? version.slice(1) : `v${version}`;
  if (parseVersion(version) && (await versionAt(reference, respelt, folder)))
    return { lacks: "version", nearest: respelt };
  for (const range of major ? [`~${major}.${minor}`, `${major}.x`, ""] : []) {
    const close = await versionAt(reference, range, folder);
    if (close) return { lacks: "version", nearest: close };
  }
  // Helm lists no tag that starts with a "v", so the chart may still have other versions.
  return { lacks: version ? "version" : "name", mayBeHidden: true };
}

/** After a failed download: the repository's clear answer that there is no such chart or version, if it gives one. */
export async function whyAbsent(request: Download, failure: string): Promise<Absence | undefined> {
  const { reference, repository } = request;
  if (repository !== undefined)
    return failure.includes(" not found in ") ? withScratchFolder((it) => inIndex(repository, request, it)) : undefined;
  if (!reference.startsWith("oci://") || reference.includes("@") || !NOT_IN_REGISTRY.test(failure)) return undefined;
  const shorter = await withoutDoubledName(request);
  return shorter ? { lacks: "name", nearest: shorter } : withScratchFolder((folder) => inRegistry(request, folder));
}

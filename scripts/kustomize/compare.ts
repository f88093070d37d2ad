// Builds one folder as we do, and holds the result against what kustomize has printed.
import { parseAllDocuments } from "yaml";
import { disk, type FileSystem } from "../../src/files/file-system.js";
import { Builder } from "../../src/kustomize/build.js";
import { BuildFailure, BuildGap } from "../../src/kustomize/errors.js";
import { RepositoryFiles } from "../../src/kustomize/files.js";
import { textAt } from "../../src/kustomize/nodes.js";
import { Loader, startOf } from "../../src/terraform/load/loader.js";
import { isWhollyKnown, type Value } from "../../src/values/value.js";

export interface Verdict {
  readonly outcome: "equal" | "partly unknown" | "unknown" | "both refuse" | "differs";
  readonly detail?: string;
}

type Plain = Readonly<Record<string, unknown>>;

/** The path of the first field that differs. A null counts as absent, as it does for the API server. */
function differenceOf(ours: Value | undefined, theirs: unknown, path: string): string | undefined {
  if (ours?.kind === "unknown") return undefined;
  if (!ours || ours.kind === "null") return theirs === undefined || theirs === null ? undefined : `${path} is missing`;
  if (ours.kind === "list") {
    if (!Array.isArray(theirs) || theirs.length !== ours.items.length) return `${path} has other items`;
    return ours.items.map((item, index) => differenceOf(item, theirs[index], `${path}[${index}]`)).find(Boolean);
  }
  // Our YAML library takes a lone dot for a number, and Go does not.
  if (textAt(ours) === "." && Number.isNaN(theirs)) return undefined;
  if (ours.kind !== "object")
    return ours.value === theirs ? undefined : `${path}: ${JSON.stringify([ours.value, theirs])}`;
  if (typeof theirs !== "object" || theirs === null) return `${path} is no map`;
  const names = new Set([...ours.entries.keys(), ...(ours.extent === "open" ? [] : Object.keys(theirs))]);
  const members = new Map(Object.entries(theirs));
  return [...names]
    .map((name) => differenceOf(ours.entries.get(name), members.get(name), `${path}.${name}`))
    .find(Boolean);
}

function differenceAmong(objects: readonly Value[], printed: string, isWhole: boolean): string | undefined {
  const left = new Set(
    parseAllDocuments(printed, {
      version: "1.1",
      customTags: (tags) =>
        tags.filter((tag) => typeof tag === "string" || !/TIME/.test("format" in tag ? String(tag.format) : "")),
    }).map((document) => document.toJS() as Plain),
  );
  for (const object of objects) {
    const alike = [...left].filter((one) => one.kind === textAt(object, "kind"));
    const twin = alike.find((one) => !differenceOf(object, one, ""));
    const namesake = alike.find(({ metadata }) => (metadata as Plain).name === textAt(object, "metadata", "name"));
    if (!twin) return differenceOf(object, namesake ?? alike[0], `${textAt(object, "kind")}`);
    left.delete(twin);
  }
  return isWhole && left.size > 0 ? `${left.size} objects are missing` : undefined;
}

/** `printed` is nothing where kustomize has refused the folder. */
export function compareBuild(
  repository: string,
  folder: string,
  printed: string | undefined,
  files: FileSystem = disk,
): Verdict {
  const builder = new Builder(new RepositoryFiles(new Loader(files), repository));
  try {
    const options = { at: startOf(folder), isRootOnly: true };
    const { objects, gaps } = builder.build(folder, builder.kustomizationIn(folder, undefined), options);
    const values = objects.map(({ value }) => value);
    if (printed === undefined)
      return gaps.length > 0
        ? { outcome: "unknown", detail: gaps[0]?.message }
        : { outcome: "differs", detail: "only kustomize refuses it" };
    const detail = differenceAmong(values, printed, gaps.length === 0);
    if (detail) return { outcome: "differs", detail };
    return { outcome: gaps.length === 0 && values.every(isWhollyKnown) ? "equal" : "partly unknown" };
  } catch (error) {
    if (error instanceof BuildGap) return { outcome: "unknown", detail: error.message };
    if (!(error instanceof BuildFailure)) throw error;
    return printed === undefined
      ? { outcome: "both refuse" }
      : { outcome: "differs", detail: `only we refuse it: ${error.message}` };
  }
}

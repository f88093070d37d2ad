import path from "node:path";
import type { FileSystem } from "../../files/file-system.js";
import type { Environment } from "./environment.js";

const NAME = /(?<![A-Za-z\d])ENV(?![A-Za-z\d])/g;
const ROOT = /(?<![A-Za-z\d])ROOT(?![A-Za-z\d])/g;
const MOST_LAYERS = 64;

export function hasLayers(pattern: string): boolean {
  return pattern.search(NAME) >= 0;
}

/** `{a,b}.tfvars` is `a.tfvars` and then `b.tfvars`. */
function layersOf(pattern: string): string[] {
  const [, before = "", choices, after = ""] = /^([^{]*)\{([^{}]*)\}(.*)$/s.exec(pattern) ?? [];
  if (choices === undefined) return [pattern];
  const rests = layersOf(after);
  return choices
    .split(",")
    .flatMap((choice) => rests.map((rest) => before + choice + rest))
    .slice(0, MOST_LAYERS);
}

/** What ENV may be in a layer, by the first step of its path that has the word. */
function namesFor(files: FileSystem, directory: string, layer: string): string[] {
  const steps = layer.split("/");
  const index = steps.findIndex(hasLayers);
  const folder = path.resolve(directory, [...steps.slice(0, index), "."].join("/"));
  if (index < 0 || files.kind(folder) !== "directory") return [];
  const [before = "", after = ""] = steps[index]?.split(NAME) ?? [];
  return files
    .list(folder)
    .filter(({ name }) => name.startsWith(before) && name.endsWith(after))
    .map(({ name }) => name.slice(before.length, name.length - after.length));
}

/** The environments of a pattern such as `variables/ENV/{common,ROOT}.tfvars`: each ENV for which a file exists. */
export function layeredEnvironments(files: FileSystem, directory: string, pattern: string): Environment[] {
  const layers = layersOf(pattern);
  const fileOf = (layer: string, name: string): string =>
    path.resolve(
      directory,
      layer
        .split(NAME)
        .map((part) => part.replace(ROOT, () => path.basename(directory)))
        .join(name),
    );
  const shared = layers.filter((layer) => !hasLayers(layer)).map((layer) => fileOf(layer, ""));
  const inRoot = layers.map((layer) => layer.replace(ROOT, () => path.basename(directory)));
  const names = new Set(inRoot.flatMap((layer) => namesFor(files, directory, layer)));
  return [...names].sort().flatMap((name) => {
    const existing = layers.map((layer) => fileOf(layer, name)).filter((file) => files.kind(file) === "file");
    return name && existing.some((file) => !shared.includes(file)) ? { name, varFiles: existing } : [];
  });
}

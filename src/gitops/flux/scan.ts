import path from "node:path";
import ignore from "ignore";
import { ancestorsOf, isInside, relativePath } from "../../files/paths.js";
import type { RepositoryFiles } from "../../kustomize/files.js";
import { walk } from "../walk.js";

/** Of what Flux leaves out of every source, these may hold YAML. */
const ALWAYS_IGNORED =
  ".github/ .circleci/ .travis.yml .gitlab-ci.yml appveyor.yml .drone.yml cloudbuild.yaml codeship-services.yml codeship-steps.yml .goreleaser.yml .sops.yaml .flux.yaml".split(
    " ",
  );

/** What Flux lists as resources for a folder without a kustomization: each YAML file, and each folder that has one. */
export function scannedResources(files: RepositoryFiles, folder: string, patterns: string): string[] {
  const rules = new Map<string, ignore.Ignore>();
  const rulesIn = (one: string): ignore.Ignore => {
    const file = path.join(one, ".sourceignore");
    const own = (): string => (files.kind(file) === "file" ? files.source(file, undefined).text : "");
    const isTop = one === files.repository;
    const known =
      rules.get(one) ??
      ignore({ ignorecase: false })
        .add(isTop ? ALWAYS_IGNORED : [])
        .add(own())
        .add(isTop ? patterns : "");
    rules.set(one, known);
    return known;
  };
  const isIgnored = (place: string): boolean =>
    ancestorsOf(path.dirname(place))
      .filter((one) => isInside(files.repository, one))
      .some((one) => rulesIn(one).ignores(relativePath(one, place) + (files.kind(place) === "directory" ? "/" : "")));
  const isBuilt = (place: string): boolean => files.kustomizationsIn(place).length > 0;
  return walk(files, folder, (inner) => !isBuilt(inner))
    .filter(
      (place) => (files.kind(place) === "directory" ? isBuilt(place) : /\.ya?ml$/.test(place)) && !isIgnored(place),
    )
    .map((place) => `./${relativePath(folder, place)}`);
}

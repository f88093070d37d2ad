import path from "node:path";
import ignore from "ignore";
import { ancestorsOf, isInside, relativePath } from "../../files/paths.js";
import type { RepositoryFiles } from "../../kustomize/files.js";
import { walk } from "../walk.js";

/** Of what Flux leaves out of every source, these may hold YAML. */
const ALWAYS_IGNORED =
  ".github/ .circleci/ .travis.yml .gitlab-ci.yml appveyor.yml .drone.yml cloudbuild.yaml codeship-services.yml codeship-steps.yml .goreleaser.yml .sops.yaml .flux.yaml".replaceAll(
    " ",
    "\n",
  );

interface Rule {
  readonly keeps: boolean;
  fits(file: string): boolean;
}

function rulesOf(folder: string, text: string): Rule[] {
  const lines = text.split(/\r?\n/).filter((line) => /^[^#]/.test(line.trim()));
  return lines.map((line) => {
    const pattern = ignore({ ignorecase: false }).add(line.replace(/^!/, ""));
    return { keeps: line.startsWith("!"), fits: (file) => pattern.ignores(relativePath(folder, file)) };
  });
}

/** What Flux lists as resources for a folder without a kustomization: each YAML file, and each folder that has one. */
export function scannedResources(files: RepositoryFiles, folder: string, patterns: string): string[] {
  const rulesIn = new Map<string, readonly Rule[]>();
  const fileRules = (one: string): readonly Rule[] => {
    const file = path.join(one, ".sourceignore");
    const rules =
      rulesIn.get(one) ?? (files.kind(file) === "file" ? rulesOf(one, files.source(file, undefined).text) : []);
    rulesIn.set(one, rules);
    return rules;
  };
  const [first, last] = [rulesOf(files.repository, ALWAYS_IGNORED), rulesOf(files.repository, patterns)];
  // Unlike git, Flux judges each file by the last rule that fits, so `!/a/b` brings back a part of what `/*` leaves out.
  const isIgnored = (place: string): boolean => {
    const [file = place] = files.kind(place) === "directory" ? files.kustomizationsIn(place) : [];
    const folders = ancestorsOf(path.dirname(file)).filter((one) => isInside(files.repository, one));
    const rules = [...first, ...folders.toReversed().flatMap(fileRules), ...last];
    return rules.findLast((rule) => rule.fits(file))?.keeps === false;
  };
  const isBuilt = (place: string): boolean => files.kustomizationsIn(place).length > 0;
  return walk(files, folder, (inner) => !isBuilt(inner))
    .filter(
      (place) => (files.kind(place) === "directory" ? isBuilt(place) : /\.ya?ml$/.test(place)) && !isIgnored(place),
    )
    .map((place) => `./${relativePath(folder, place)}`);
}

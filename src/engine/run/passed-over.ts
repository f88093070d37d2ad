import path from "node:path";
import { isInside } from "../../files/paths.js";
import type { Discovery } from "../../terraform/load/discover.js";
import { startOf } from "../../terraform/load/loader.js";
import { locationOf } from "../findings/locations.js";
import type { Remark } from "../result.js";
import type { RootResult } from "../roots/check.js";
import { unchecked, type UncheckedReason } from "../unchecked.js";
import { isInFolders } from "./given-paths.js";
import type { Project } from "./project.js";

export function remarkOnFile(file: string, cwd: string, reason: UncheckedReason, message: string): Remark {
  return { ...unchecked(reason, message), location: locationOf(startOf(file), cwd) };
}

/** What the search for modules met, and no root will check. */
export function passedOverIn({ linksOutside, ignoredFiles }: Discovery, cwd: string): Remark[] {
  return [
    ...linksOutside.map((link) =>
      remarkOnFile(link, cwd, "link-outside", "this symlink is not checked: it leads out of the repository"),
    ),
    ...ignoredFiles.map((file) =>
      remarkOnFile(
        file,
        cwd,
        "ignored-folder",
        `the folder ${path.basename(path.dirname(file))} is not checked: .gitignore names it, and git cannot tell whether it is tracked`,
      ),
    ),
  ];
}

/** The YAML at the given paths that no root has read. Plain manifests count only where some are deployed by GitOps. */
export function unreachedYaml(project: Project, results: readonly RootResult[]): Remark[] {
  const { yaml, cwd } = project;
  const read = new Set(results.flatMap(({ yamlFiles }) => yamlFiles));
  const isLeft = (file: string): boolean => !read.has(file) && isInFolders(project, path.dirname(file));
  const kustomizations = yaml.kustomizations.filter(isLeft);
  const { crds, policies } = project.settings.forRoot(project.repository).filed;
  const accounted = [...kustomizations.map((file) => path.dirname(file)), ...crds, ...policies];
  const manifests = results.some(({ handsOver }) => handsOver) ? yaml.manifests.filter(isLeft) : [];
  return [
    ...kustomizations.map((file) =>
      remarkOnFile(file, cwd, "kustomization", "this kustomization is not checked: nothing here is seen to deploy it"),
    ),
    ...manifests
      .filter((file) => !accounted.some((place) => isInside(place, file)))
      .map((file) =>
        remarkOnFile(file, cwd, "unreached-yaml", "this file is not checked: nothing here is seen to deploy it"),
      ),
  ];
}

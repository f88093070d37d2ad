import path from "node:path";
import { isInside } from "../../files/paths.js";
import type { HandStarts } from "../../kubernetes/sources/handing-over.js";
import { automaticVariableFiles, configurationFiles, LOCK_FILE, marksRoot } from "../../terraform/load/file-names.js";
import { baselinePath } from "../baseline/baseline-file.js";
import { unitsReading } from "../roots/callers.js";
import { readersIn, wholeRepository } from "../roots/survey.js";
import type { Project } from "./project.js";

/** Terraform or Terragrunt finds it in a module's folder, or the config names it. */
function isReadByName(project: Project, file: string): boolean {
  const { loader, settings, modules } = project;
  const [folder, name] = [path.dirname(file), path.basename(file)];
  const { crds, policies } = settings.forRoot(folder).filed;
  const named = [settings.file.source?.path, baselinePath(project, undefined), ...crds, ...policies];
  if (named.some((place) => place !== undefined && isInside(place, file))) return true;
  // x.tofu takes the place of x.tf.
  if (configurationFiles([name]).length > 0)
    return configurationFiles([...loader.fileNames(folder).keys()]).includes(name);
  return (
    modules.includes(folder) && (marksRoot(name) || name === LOCK_FILE || automaticVariableFiles([name]).length > 0)
  );
}

/**
 * The folders whose roots read a file that the user named, and the named files that none reads. A folder without
 * Terraform, or with Applications, stands for the YAML in it.
 */
export function readersOfGivenFiles(project: Project): { readers: string[]; unread: string[]; byHand?: HandStarts } {
  const files = [...project.files].filter((file) => !project.settings.isExcluded(file));
  // A unit's own file may be included by others.
  const units = unitsReading(
    project,
    files.filter((file) => /\.hcl(\.json)?$/.test(file) && !file.endsWith(LOCK_FILE)),
  );
  const others = files.filter((file) => !isReadByName(project, file) && !units.has(file));
  // Only evaluating tells who reads any other file.
  const { modules, yaml } = project;
  const withoutTerraform = project.folders.filter((folder) => !modules.some((module) => isInside(folder, module)));
  const hasYaml =
    yaml.starts.length + yaml.kustomizations.length > 0 ||
    yaml.manifests.some((file) => modules.length === 0 || withoutTerraform.some((folder) => isInside(folder, file)));
  const wanted = [...others, ...(hasYaml ? [...yaml.manifests, ...yaml.kustomizations] : [])];
  const whole = wanted.length > 0 ? wholeRepository(project) : undefined;
  const all = whole?.modules.length ? readersIn(whole) : [];
  const readers = all.filter((reader) => wanted.some((file) => reader.files.has(file)));
  return {
    readers: [
      ...[...units.values()].flat(),
      ...readers.flatMap(({ folder, definition }) => (definition.byHand ? [] : folder)),
    ],
    byHand: readers.find(({ definition }) => definition.byHand)?.definition.byHand,
    unread: others.filter((file) => !readers.some((reader) => reader.files.has(file))),
  };
}

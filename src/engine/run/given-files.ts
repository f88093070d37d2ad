import path from "node:path";
import { isInside } from "../../files/paths.js";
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

/** The folders whose roots read a file that the user named, and the named files that none reads. */
export function readersOfGivenFiles(project: Project): { readers: string[]; unread: string[] } {
  const files = [...project.files].filter((file) => !project.settings.isExcluded(file));
  // A unit's own file may be included by others.
  const units = unitsReading(
    project,
    files.filter((file) => /\.hcl(\.json)?$/.test(file) && !file.endsWith(LOCK_FILE)),
  );
  const others = files.filter((file) => !isReadByName(project, file) && !units.has(file));
  // Only evaluating tells who reads any other file.
  const all = others.length > 0 ? readersIn(wholeRepository(project)) : [];
  const readers = all.filter((reader) => others.some((file) => reader.files.has(file)));
  return {
    readers: [...[...units.values()].flat(), ...readers.map(({ folder }) => folder)],
    unread: others.filter((file) => !readers.some((reader) => reader.files.has(file))),
  };
}

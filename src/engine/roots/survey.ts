import { discover } from "../../terraform/load/discover.js";
import { Loader } from "../../terraform/load/loader.js";
import { type OutwardValue, outwardValues } from "../../terraform/instances/outward-values.js";
import { filesReadFor, Recorder } from "../cache/recorder.js";
import type { Project } from "../run/project.js";
import { rootsByHand, yamlOf } from "./by-hand.js";
import { inEnvironments, type RootDefinition, rootsIn } from "./definition.js";
import { queueOf } from "./queue.js";
import { evaluateRoot, reachOf, type Root } from "./root.js";
import { type UnseenRead, unseenReadsOf } from "./unseen-reads.js";

/** The address of what a Terragrunt unit passes to its module. */
export const UNIT = "unit";

export interface Reader {
  /** The folder whose root it is. For a unit of a stack, that is the stack's. */
  readonly folder: string;
  readonly definition: RootDefinition;
  /** With symlinks resolved. */
  readonly files: ReadonlySet<string>;
  readonly unseenReads: readonly UnseenRead[];
}

/** The whole repository with the same settings. Its loader is its own, so broken files elsewhere do not fail the run. */
export function wholeRepository(project: Project): Project {
  const { repository } = project;
  const loader = new Loader(project.loader.files);
  const { modules, kustomizations, yamlFiles } = discover(
    loader,
    repository,
    repository,
    (file) => file === project.moduleCache,
  );
  const yaml = yamlOf(project.settings, loader, [{ kustomizations, yamlFiles }]);
  const all = [...new Set([...modules, ...project.modules])].sort();
  return { ...project, loader, yaml, modules: all, folders: [repository] };
}

/** All that a root hands on. A unit whose module is not at hand still hands it its inputs. */
export function valuesOfRoot({ cluster, unit }: Root): OutwardValue[] {
  const inputs = unit?.whyNotChecked ? [{ address: UNIT, block: "inputs", value: unit.inputs }] : [];
  return [...outwardValues(cluster.configuration), ...inputs];
}

/** Every root of a project with the files that it reads, for whatever provider. */
export function readersIn(project: Project): Reader[] {
  const recorder = new Recorder(project);
  const queue = queueOf(project);
  const readers: Reader[] = [];
  const survey = (folder: string, definitions: RootDefinition[]): void => {
    for (const definition of definitions) {
      const { value, basis } = recorder.record(definition, (fresh) => {
        const root = evaluateRoot(fresh, definition);
        valuesOfRoot(root);
        return {
          ...reachOf(root),
          unseenReads: unseenReadsOf(root),
          environments: root.inference.environments,
        };
      });
      queue.cover(value);
      definitions.push(...inEnvironments(project, definition, value.environments));
      readers.push({
        folder,
        definition,
        files: filesReadFor(basis, project.loader.files),
        unseenReads: value.unseenReads,
      });
    }
    if (!queue.called.has(folder)) recorder.release(folder);
    project.loader.release(() => false);
  };
  for (const folder of queue) survey(folder, rootsIn(project, folder));
  survey(project.repository, rootsByHand(project, queue));
  return readers;
}

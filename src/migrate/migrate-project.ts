import path from "node:path";
import { locationOf } from "../engine/findings/locations.js";
import { mergeRemarks } from "../engine/findings/merge.js";
import { Changes } from "../engine/fix/changes.js";
import { isWritable } from "../engine/fix/writable.js";
import type { LintOptions } from "../engine/options.js";
import { type Remark, UsageError } from "../engine/result.js";
import { type Root, rootsOf } from "../engine/roots/root.js";
import { unitAt } from "../engine/roots/units.js";
import type { RangeEdit, Rule } from "../engine/rule.js";
import { lintProject } from "../engine/run/lint.js";
import { openGivenPaths, type Project } from "../engine/run/project.js";
import { disk } from "../files/file-system.js";
import { relativePath } from "../files/paths.js";
import { startKey } from "../files/source.js";
import { builtInKind } from "../kubernetes/api/kinds.js";
import { minorOf, ProviderVersions } from "../kubernetes/api/versions.js";
import { kubernetesProviders } from "../kubernetes/sources/provider-model.js";
import { typedSchema } from "../kubernetes/typed/schema.js";
import { groupBy } from "../support/group-by.js";
import { Configuration } from "../terraform/instances/configuration.js";
import { loadModuleTree } from "../terraform/load/module-tree.js";
import type { ProviderVersion } from "../terraform/provider-version.js";
import type { UnitAddress } from "../terragrunt/context.js";
import { planHelmMove } from "./helm/plan.js";
import { importsIntoChildren } from "./imports.js";
import { type Move, movesIn } from "./module-edits.js";
import { outsidersOf } from "./outsiders.js";
import { PortKinds } from "./ports.js";
import { planState, STATE_FILE, type StatePlan } from "./state.js";
import { UnitObstacles } from "./units.js";

const BLOCKER_FILE = "tfkubelint-unfinished.tf";

export interface Migration {
  /** Not written yet. */
  readonly changes: Changes;
  readonly moved: number;
  /** The blocks that are not migrated, and why. */
  readonly left: readonly Remark[];
  /** The modules that could not be read, and may need a change too. */
  readonly unread?: readonly Remark[];
  /** By the folder of a root module, relative to the working directory. */
  readonly states: ReadonlyMap<string, StatePlan>;
  /** Files to keep Terraform from planning during the write, in the roots that get no `removed` blocks. */
  readonly blockers: readonly string[];
  readonly errors: readonly Remark[];
}

/** How the roots use the modules under them. */
class ModuleUsage {
  readonly ports = new PortKinds();
  /** By folder: the roots that have a state, each with its unit if it is one. */
  readonly roots = new Map<string, UnitAddress | undefined>();
  /** By module: the roots, provider releases and clusters that it runs with. */
  readonly uses = new Map<string, { root: string; provider: ProviderVersion; kubernetes: string }[]>();

  /** By a child module's folder and a resource's address there: a root whose `import` block names it. */
  readonly importers = new Map<string, string>();

  constructor(readonly units: UnitObstacles) {}

  add(root: Root): void {
    const { cluster, directory, settings, unitAddress } = root;
    this.units.add(root);
    const { provider, kubernetes } = new ProviderVersions(
      cluster.configuration,
      settings.kubernetesVersion,
      settings.providerVersion,
    );
    // A module that a root calls has no state of its own, even if it is linted by itself for having no instances.
    if (unitAddress ?? !this.uses.has(directory)) this.roots.set(directory, unitAddress);
    this.ports.learn(cluster);
    for (const target of importsIntoChildren(cluster.configuration.tree)) this.importers.set(target, directory);
    for (const { module } of cluster.configuration.tree.nodes) {
      this.uses.set(module.directory, [
        ...(this.uses.get(module.directory) ?? []),
        { root: directory, provider, kubernetes },
      ]);
    }
  }
}

function reasonNotToMove(
  project: Project,
  usage: ModuleUsage,
  directory: string,
  { resource, to, edits }: Move,
): string | undefined {
  const { since = "0.0.0" } = to;
  const foreign = edits.find(({ range }) => !isWritable(project, range.file.path));
  if (foreign)
    return `${relativePath(project.cwd, foreign.range.file.path)} would have to change, and is not under the given paths`;
  const obstacle = usage.units.reasonFor(directory, resource);
  if (obstacle) return obstacle;
  const importer = usage.importers.get(`${directory} ${resource.address}`);
  if (importer !== undefined)
    return `an import block in ${relativePath(project.cwd, importer) || "."} names it: apply that block, and then delete it`;
  const uses = usage.uses.get(directory) ?? [];
  const { introduced = "1.0" } = builtInKind(to.apiVersion, to.kind) ?? {};
  if (uses.some(({ kubernetes }) => minorOf(kubernetes) < minorOf(introduced))) {
    return `${to.type} uses ${to.apiVersion}, which needs Kubernetes ${introduced} or later: upgrade the cluster first`;
  }
  const isTooOld = uses.some(({ provider }) => provider.share({ next: since }) === "all");
  return isTooOld ? `${to.type} needs provider ${since} or later: raise the constraint first` : undefined;
}

/** The moves by module, and the blocks that cannot move. `blocked` has the places of blocks that cannot move in some module. */
function findMoves(
  project: Project,
  usage: ModuleUsage,
  outsiders: ReadonlyMap<string, string>,
  blocked: ReadonlySet<string> = new Set(),
): { moves: Map<string, readonly Move[]>; left: Remark[] } {
  const { loader, cwd } = project;
  const moves = new Map<string, readonly Move[]>();
  const left: Remark[] = usage.units.addedBlocks
    .filter(({ mode, type }) => mode === "resource" && typedSchema(mode, type)?.successor)
    .map(({ address, block }) => ({
      location: locationOf(block.header, cwd),
      message: `${address} is not migrated: a Terragrunt unit generates it, or copies it over its source`,
    }));
  const places = new Set<string>();
  for (const directory of usage.uses.keys()) {
    const found = movesIn(loader.module(directory), usage.ports, (move) => {
      const outsider = outsiders.get(directory) ?? outsiders.get(move.resource.block.file.path);
      const shared = blocked.has(startKey(move.resource.block))
        ? "another module links to its file, and the block cannot be migrated there"
        : undefined;
      return (
        reasonNotToMove(project, usage, directory, move) ??
        (outsider === undefined
          ? shared
          : `${relativePath(cwd, outsider) || "."} uses it too, and that state would not be updated: migrate both in one run`)
      );
    });
    if (found.moves.length > 0) moves.set(directory, found.moves);
    for (const { resource, reason } of found.left) {
      const message = `${resource.address} is not migrated: ${reason}`;
      left.push({ location: locationOf(resource.block.header, cwd), message });
      places.add(startKey(resource.block));
    }
    loader.release((module) => moves.has(module));
  }
  // A block in a file that is symlinked into several modules moves in all of them, or in none.
  const isSplit = [...moves.values()].flat().some(({ resource }) => places.has(startKey(resource.block)));
  return isSplit ? findMoves(project, usage, outsiders, places) : { moves, left };
}

function makeEdits(changes: Changes, all: readonly RangeEdit[]): void {
  // A file that is symlinked into several modules gets the same edits from each.
  const edits = new Map(all.map((edit) => [`${startKey(edit.range)} ${edit.range.end}`, edit]));
  for (const [file, inFile] of groupBy(edits.values(), ({ range }) => range.file.path))
    changes.edit(
      file,
      inFile.map(({ range: { start, end }, text }) => ({ start, end, text })),
    );
}

function planHelm(project: Project, changes: Changes): Omit<Migration, "changes" | "errors"> {
  const { edits, ...rest } = planHelmMove(project);
  makeEdits(changes, edits);
  return { ...rest, states: new Map(), blockers: [] };
}

function planTypes(project: Project, changes: Changes): Omit<Migration, "changes" | "errors"> {
  const { loader, cwd, repository } = project;
  const usage = new ModuleUsage(new UnitObstacles(project));
  for (const root of rootsOf(project)) usage.add(root);
  const covered = new Set([...project.modules, ...usage.uses.keys()]);
  const { moves, left } = findMoves(project, usage, outsidersOf(project, covered));

  const states = new Map<string, StatePlan>();
  for (const directory of new Set(
    [...moves.keys()].flatMap((module) => usage.uses.get(module)?.map(({ root }) => root) ?? []),
  )) {
    if (!usage.roots.has(directory)) continue;
    const options = {
      providers: kubernetesProviders(),
      repository,
      keepsVariables: true,
      assignments: [],
    };
    const unit = usage.roots.get(directory);
    const configuration = unit
      ? unitAt(project, unit).configuration(options)
      : new Configuration(loader, loadModuleTree(loader, directory, { cache: project.moduleCache }), options);
    const state = planState(
      configuration,
      ({ module }) => moves.get(module.directory) ?? [],
      relativePath(repository, directory),
    );
    states.set(relativePath(cwd, directory), state);
  }

  // These are written first. Terraform refuses to plan while a `removed` block names a resource that is still declared,
  // so no order of the other writes can leave a plain rename.
  for (const [directory, { blocks }] of states) {
    const file = path.resolve(cwd, directory, STATE_FILE);
    const end = changes.source(file).text.length;
    if (blocks) changes.edit(file, [{ start: end, end, text: blocks }]);
  }

  makeEdits(
    changes,
    [...moves.values()].flat().flatMap((move) => move.edits),
  );
  const blockers = [...states]
    .filter(([, { blocks, commands }]) => commands && !blocks)
    .map(([directory]) => path.resolve(cwd, directory, BLOCKER_FILE));
  return { moved: [...moves.values()].flat().length, left: mergeRemarks(left), states, blockers };
}

/** Moves typed resources to their versioned types, or the Helm provider from 2 to 3, in memory, and checks the result. */
export async function migrateProject(
  options: LintOptions,
  rules: readonly Rule[],
  subject: "types" | "helm" = "types",
): Promise<Migration> {
  const { cwd, files } = openGivenPaths(options, rules);
  if (files.size > 0)
    throw new UsageError("migrate takes folders, not files: a resource and the references to it change together");
  const changes = new Changes(options.fileSystem ?? disk, cwd);
  const inMemory = { ...options, fileSystem: changes.fileSystem, failOnUnchecked: false };
  const before = await lintProject(inMemory, rules);
  const migration = (subject === "helm" ? planHelm : planTypes)(openGivenPaths(inMemory, rules), changes);
  if (migration.moved > 0) changes.check(before, await lintProject(inMemory, rules), rules);
  return { ...migration, changes, errors: before.errors };
}

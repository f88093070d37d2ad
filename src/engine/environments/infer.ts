import { relativePath } from "../../files/paths.js";
import type { Attribute } from "../../hcl/ast.js";
import { someNode } from "../../hcl/walk.js";
import type { TerraformCluster } from "../../kubernetes/sources/terraform.js";
import { LIMITS } from "../../support/limits.js";
import { startOf } from "../../terraform/load/loader.js";
import { type NamedWorkspace, workspacesNamedIn } from "../../terraform/workspaces.js";
import type { RootDefinition } from "../roots/definition.js";
import type { Notice } from "../roots/not-checked.js";
import type { Project } from "../run/project.js";
import { unchecked } from "../unchecked.js";
import { type Environment, nameOfFile } from "./environment.js";
import { isUsualName, type VariableFiles } from "./variable-files.js";

export interface Inference {
  /** The root is linted again in each. */
  readonly environments: readonly Environment[];
  /** Where each comes from. */
  readonly notices: readonly Notice[];
  readonly skips: readonly Notice[];
}

const NOTHING: Inference = { environments: [], notices: [], skips: [] };

const SPELLINGS = [
  ["dev", "develop", "development"],
  ["test", "testing"],
  ["stage", "staging", "stg"],
  ["prod", "production", "prd"],
];
/** What a pipeline replaces before Terraform reads the file. The later forms have other uses inside a text. */
const TOKEN = /#\{[\w.-]+\}#|__[A-Z][A-Z\d_]{0,80}__|^(\{\{ ?[\w-]+ ?\}\}|\$\([\w.-]+\)|\$[A-Z_]+|<[\w -]+>)$/;

function isNamed({ name, written }: NamedWorkspace, wanted: string): boolean {
  return name === wanted || written === wanted;
}

/** The files of a workspace's name, or else of another spelling of it that no other workspace has. */
function filesOf(
  workspace: NamedWorkspace,
  all: readonly NamedWorkspace[],
  files: readonly VariableFiles[],
): VariableFiles[] {
  const own = files.filter(({ name }) => isNamed(workspace, name));
  const spellings = own.length > 0 ? undefined : SPELLINGS.find((names) => names.includes(workspace.written));
  return spellings
    ? files.filter(({ name }) => spellings.includes(name) && !all.some((one) => isNamed(one, name)))
    : own;
}

function hasToken({ expression }: Attribute): boolean {
  return someNode(expression, (node) => node.kind === "literal" && TOKEN.test(String(node.value)));
}

function workspacesOf(
  { settings, loader }: Project,
  root: RootDefinition,
  cluster: TerraformCluster,
): NamedWorkspace[] {
  const { run } = cluster.configuration;
  if (!run.choices || settings.workspaces(root.directory)) return [];
  const all = workspacesNamedIn(run, (file) => !loader.isDownloaded(file));
  // The user has chosen an environment by its file, and no other workspace goes with that.
  const chosen = root.environment ? [root.environment.name] : settings.givenFiles.map(nameOfFile);
  const own = all.filter((workspace) => chosen.some((name) => isNamed(workspace, name)));
  return own.length > 0 || root.environment || chosen.some(isUsualName) ? own : all;
}

/** A file that sets none of the root's variables is for something else. */
function usable(
  { loader, cwd }: Project,
  cluster: TerraformCluster,
  candidates: readonly VariableFiles[],
): { files: VariableFiles[]; skips: Notice[] } {
  const { variables } = cluster.configuration.root.declarations;
  const reader = loader.apart();
  const skips: Notice[] = [];
  const files = (variables.size > 0 ? candidates : []).filter(({ varFiles }) => {
    const parsed = varFiles.map((file) => reader.shared(file));
    // Nobody asked for this file, so it must not fail the run.
    const broken = varFiles.find((_, index) => parsed[index]?.problems.length !== 0);
    const used = parsed.map((file) => file?.attributes.filter(({ name }) => variables.has(name)) ?? []);
    const file = broken ?? varFiles.find((_, index) => used[index]?.some(hasToken));
    if (file === undefined) return used.some(({ length }) => length > 0);
    const why = broken ? "is encrypted, or does not parse" : "has placeholders that something else fills in";
    const cause = `the environment of ${relativePath(cwd, file)} is not checked: the file ${why}`;
    skips.push({ ...unchecked("broken-environment", cause), at: startOf(file) });
    return false;
  });
  return { files, skips };
}

/** The environments that a root's own code and files name. Ask as soon as its objects are known: rules evaluate more. */
export function inferEnvironments(project: Project, root: RootDefinition, cluster: TerraformCluster): Inference {
  const { environment, variableFiles = [] } = root;
  if (environment?.isInferred || root.unitAddress || root.plan || cluster.instances.length === 0) return NOTHING;
  const workspaces = workspacesOf(project, root, cluster);
  const candidates = variableFiles.filter(
    ({ name, isPlain }) => isPlain || workspaces.some((workspace) => isNamed(workspace, name)),
  );
  if (workspaces.length + candidates.length === 0) return NOTHING;
  const { files, skips } = usable(project, cluster, candidates);

  const taken = new Set<VariableFiles>();
  const inWorkspaces = workspaces.flatMap((workspace) => {
    const own = filesOf(workspace, workspaces, files);
    for (const one of own) taken.add(one);
    return (own.length > 0 ? own : [environment]).map((one) => ({
      at: workspace.at,
      environment: { name: workspace.name, workspace: workspace.name, varFiles: one?.varFiles ?? [], isInferred: true },
    }));
  });
  const others = files
    .filter((one) => !taken.has(one))
    .map(({ name, varFiles }) => ({
      at: startOf(varFiles.at(-1) ?? root.directory),
      environment: { name, workspace: environment?.workspace, varFiles, isInferred: true },
    }));
  const all = [...inWorkspaces, ...others];
  const folder = relativePath(project.cwd, root.directory);
  const describe = ({ workspace, varFiles }: Environment): string =>
    [
      `the root ${folder} is also linted`,
      workspace !== undefined && `in the workspace ${workspace}`,
      varFiles.length > 0 && `with ${varFiles.map((file) => relativePath(project.cwd, file)).join(" and ")}`,
    ]
      .filter(Boolean)
      .join(" ");
  const [kept, [first]] = [all.slice(0, LIMITS.environments), all.slice(LIMITS.environments)];
  const cause = `${all.length - kept.length} environments of the root ${folder} are not checked: it has more than ${kept.length}`;
  return {
    environments: kept.map((one) => one.environment),
    notices: kept.map((one) => ({ at: one.at, message: describe(one.environment) })),
    skips: first ? [...skips, { ...unchecked("many-environments", cause), at: first.at }] : skips,
  };
}

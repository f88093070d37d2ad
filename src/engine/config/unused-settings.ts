import path from "node:path";
import { isInside, relativePath } from "../../files/paths.js";
import { lineAround } from "../../files/source.js";
import { filedDocuments, filesAt } from "../../kubernetes/sources/filed.js";
import { didYouMean } from "../../support/nearest.js";
import { discover, SKIPPED_FOLDERS } from "../../terraform/load/discover.js";
import { isIgnoredByGit } from "../../terraform/load/git-ignore.js";
import { Loader, startOf } from "../../terraform/load/loader.js";
import { locationOf } from "../findings/locations.js";
import type { RootFinding } from "../findings/merge.js";
import { UNUSED_SETTING } from "../own-rules.js";
import type { RootResult } from "../roots/check.js";
import { isInFolders } from "../run/given-paths.js";
import { policiesOf, whyNoPolicy } from "../run/policy-names.js";
import type { Project } from "../run/project.js";
import type { Section } from "./config-file.js";
import { placeIn } from "./config-yaml.js";
import { pathGlob, type Settings } from "./settings.js";

interface Unused {
  /** The keys that lead to it in the config. None for a flag. */
  readonly keys?: readonly (string | number)[];
  readonly message: string;
  readonly help: string;
}

/** The editor asks after every keystroke, and a search can take long. */
const globsThatMatch = new WeakMap<Settings, Set<string>>();

/** Whether a glob of `exclude` or `paths` matches a file or folder of the repository, in or outside the given paths. */
function matchesAnything({ settings, repository }: Project, loader: Loader, pattern: string): boolean {
  const { directory } = settings.file;
  const known = globsThatMatch.get(settings) ?? new Set<string>();
  globsThatMatch.set(settings, known);
  const matches = pathGlob([pattern]);
  const named = path.join(directory, pattern);
  // What git ignores or Terraform downloads is missing from a fresh checkout, and there on other machines.
  const comesLater = (): boolean =>
    pattern.split("/").some((step) => SKIPPED_FOLDERS.has(step)) ||
    (isInside(repository, named) && isIgnoredByGit(loader, repository, path.join(named, "file")));
  const isFound = (): boolean => {
    const folders = [repository];
    for (const folder of folders) {
      for (const { name, kind, isSymlink } of loader.list(folder)) {
        if (matches(relativePath(directory, path.join(folder, name)))) return true;
        if (kind === "directory" && !isSymlink && !SKIPPED_FOLDERS.has(name)) folders.push(path.join(folder, name));
      }
    }
    return false;
  };
  if (known.has(pattern) || loader.files.kind(named) || comesLater() || isFound()) known.add(pattern);
  return known.has(pattern);
}

function unusedGlobs(project: Project, loader: Loader): Unused[] {
  const { exclude = [], overrides = [] } = project.settings.file.config;
  return [
    ...exclude.map((pattern, index) => ({ pattern, keys: ["exclude", index] })),
    ...overrides.flatMap(({ paths }, at) =>
      paths.map((pattern, index) => ({ pattern, keys: ["overrides", at, "paths", index] })),
    ),
  ]
    .filter(({ pattern }) => !matchesAnything(project, loader, pattern))
    .map(({ pattern, keys }) => ({
      keys,
      message: `"${pattern}" matches no file or folder`,
      help: "correct it or remove it; it is relative to the folder of this config",
    }));
}

function unusedVariableFiles(project: Project, loader: Loader, results: readonly RootResult[]): Unused[] {
  const { settings, repository } = project;
  const { config, directory } = settings.file;
  let allModules: readonly string[] | undefined;
  // A pattern such as *.tfvars in .gitignore explains a missing file, but not a missing folder.
  const mayComeLater = (file: string): boolean => {
    const folder = path.dirname(file);
    return isIgnoredByGit(loader, repository, loader.files.kind(folder) ? file : path.join(folder, "file"));
  };
  const inSection = (section: Section, keys: readonly (string | number)[], paths?: readonly string[]): Unused[] =>
    (["var-files", "environments"] as const).flatMap((key) =>
      (section[key] ?? []).flatMap((pattern, index) => {
        const applies = paths ? pathGlob(paths) : (): boolean => true;
        const isUsedIn = (module: string): boolean => {
          const file = path.resolve(module, pattern);
          if (!applies(relativePath(directory, module))) return false;
          const isThere =
            key === "environments" ? settings.matching(module, pattern).length > 0 : loader.files.kind(file);
          return Boolean(isThere) || (isInside(repository, file) && mayComeLater(file));
        };
        const isUsed =
          results.some((result) => isUsedIn(result.directory)) ||
          (allModules ??= discover(loader, repository, repository, () => false).modules).some(isUsedIn);
        const help = `correct it or remove it; it is relative to each root module${key === "environments" ? ", only its last part may be a glob, and ENV stands for the name of an environment" : ""}`;
        return isUsed
          ? []
          : { keys: [...keys, key, index], message: `"${pattern}" matches no file in any root module`, help };
      }),
    );
  return [
    ...inSection(config, []),
    ...(config.overrides ?? []).flatMap((section, index) => inSection(section, ["overrides", index], section.paths)),
  ];
}

function emptyFolders({ settings, loader }: Project): Unused[] {
  const { directory, config } = settings.file;
  const { crds, policies } = settings.forRoot(directory).filed;
  const { documents, problems } = filedDocuments(loader, policies);
  // A folder may hold only bindings or parameters, for the policies of another. A broken file gets its own error.
  const hasPolicy = documents.some((document) => document.get("kind").text?.endsWith("AdmissionPolicy"));
  const used = [...(hasPolicy ? documents.map(({ range }) => range) : []), ...problems.map(({ at }) => at)];
  const unused = (key: "crds" | "policies", index: number, lack: string): Unused => ({
    keys: [key, index],
    message: `${config[key]?.[index]} holds no ${lack}`,
    help: "correct the path or remove it; in a folder, the files that end in .yaml, .yml or .json are read",
  });
  return [
    ...crds.flatMap((place, index) => (filesAt(loader, place).length > 0 ? [] : unused("crds", index, "definition"))),
    ...policies.flatMap((place, index) =>
      used.some(({ file }) => isInside(place, file.path)) ? [] : unused("policies", index, "ValidatingAdmissionPolicy"),
    ),
  ];
}

function unusedPolicies(project: Project, results: readonly RootResult[]): Unused[] {
  const { config, directory } = project.settings.file;
  // A root outside the given paths may install the policy.
  const known = isInFolders(project, directory) ? policiesOf(results) : undefined;
  if (!known) return [];
  const inSection = ({ rules = {} }: Section, keys: readonly (string | number)[]): Unused[] =>
    Object.keys(rules).flatMap((id) => {
      const message = whyNoPolicy(project, id, known);
      const help = 'correct the name, or name the folder of the policy under "policies"';
      return message === undefined ? [] : { keys: [...keys, "rules", id], message, help };
    });
  return [
    ...inSection(config, []),
    ...(config.overrides ?? []).flatMap((section, index) => inSection(section, ["overrides", index])),
  ];
}

function unusedVariables({ settings }: Project, results: readonly RootResult[]): Unused[] {
  if (settings.givenVariables.length === 0 || results.some(({ variables }) => !variables)) return [];
  const declared = new Set(results.flatMap(({ variables = [] }) => variables));
  return settings.givenVariables
    .filter((name) => !declared.has(name))
    .map((name) => ({
      message: `--var sets "${name}", which no root module declares${didYouMean(name, declared)}`,
      help: "correct the name, or remove the flag",
    }));
}

/** The settings that do nothing, so that a run looks at less than the user thinks. */
export function unusedSettings(project: Project, results: readonly RootResult[]): RootFinding[] {
  const { settings, cwd } = project;
  const { source, directory } = settings.file;
  const { level = UNUSED_SETTING.level } = settings.rule(UNUSED_SETTING.id, source?.path ?? directory);
  if (level === "off") return [];
  // A folder elsewhere that cannot be read is no problem of this run.
  const loader = new Loader(project.loader.files);
  const inConfig = source
    ? [
        ...unusedGlobs(project, loader),
        ...unusedVariableFiles(project, loader, results),
        ...emptyFolders(project),
        ...unusedPolicies(project, results),
      ]
    : [];
  return [...inConfig, ...unusedVariables(project, results)].map(({ keys, message, help }) => {
    // A flag has no line, and every format needs a file.
    const range = source && keys ? placeIn(source, keys) : startOf(results.flatMap(({ files }) => files)[0] ?? cwd);
    const line = lineAround(range.file, range.start);
    const location = { ...locationOf(range, cwd), excerpt: range.file.text.slice(line.start, line.end) };
    const common = { related: [], assumptions: [], varFiles: [] };
    return { rule: UNUSED_SETTING.id, level, message, help, location, ...common, variant: message };
  });
}

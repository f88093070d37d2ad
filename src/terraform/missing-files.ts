import path from "node:path";
import type { EntryKind, FileSystem } from "../files/file-system.js";
import { ancestorsOf, isInside, relativePath } from "../files/paths.js";
import { expressionAt, referencesIn, textsIn } from "../hcl/walk.js";
import { nearest } from "../support/nearest.js";
import { knownEnds } from "../values/equality.js";
import type { Value } from "../values/value.js";
import { hasBackend } from "./blocks.js";
import type { Configuration } from "./instances/configuration.js";
import { addressOf } from "./instances/names.js";
import { SKIPPED_FOLDERS } from "./load/discover.js";
import { isIgnoredByGit } from "./load/git-ignore.js";
import type { Module, Resource } from "./load/module.js";

/** If a missing file has a neighbour with one of these endings, some step probably decrypts, renders or copies it. */
const SOURCE_OF_FILE = /^\W*(enc|encrypted|sops|gpg|age|asc|secret|example|sample|dist|template|tpl|tmpl|j2|in)$/;
const WRITES_FILES =
  /^(local_(sensitive_)?file|archive_file|external|null_resource|terraform_data|shell_script|template_dir)$/;
const COMMITS_FILES = /^(local_file|(github|gitlab|gitea|azuredevops_git)_repository_file)$/;

function namesIn(files: FileSystem, folder: string): string[] {
  return files.kind(folder) === "directory" ? files.list(folder).map(({ name }) => name) : [];
}

export function isInSubmodule(files: FileSystem, repository: string, file: string): boolean {
  const list = path.join(repository, ".gitmodules");
  const text = files.kind(list) === "file" ? new TextDecoder().decode(files.read(list)) : "";
  return [...text.matchAll(/^\s*path\s*=\s*(.*\S)/gm)].some(([, folder = ""]) =>
    isInside(path.join(repository, folder), file),
  );
}

function mayBeWritten(configuration: Configuration, file: string): boolean {
  const name = path.basename(file);
  const runsCommand = ({ type, block }: Resource): boolean =>
    type === "external" || type === "shell_script" || block.blocks.some((inner) => inner.type === "provisioner");
  const mentions = (word: string, { block }: Resource): boolean => textsIn(block).some((text) => text.includes(word));
  const isCandidate = (resource: Resource): boolean => WRITES_FILES.test(resource.type) || runsCommand(resource);
  return configuration.resourceInstances(isCandidate).some(({ resource, config }) => {
    if (runsCommand(resource))
      return mentions(name, resource) || configuration.loader.files.kind(path.dirname(file)) === undefined;
    const target = ["filename", "output_path", "destination_dir"]
      .map((argument) => config.entries.get(argument))
      .find(Boolean);
    if (!target || (resource.mode === "data" && resource.type.startsWith("local_"))) return false;
    const written = target.kind === "string" ? configuration.run.access.resolvePath(target.value) : undefined;
    return written === undefined ? name.endsWith(path.basename(knownEnds(target).suffix)) : isInside(written, file);
  });
}

/** Whether the configuration puts a file, or one in a folder, into git: through a provider, or for a person to commit. */
export function mayBeCommitted(configuration: Configuration, missing: string): boolean {
  const { repository, run } = configuration;
  const isCandidate = ({ mode, type }: Resource): boolean => mode !== "data" && COMMITS_FILES.test(type);
  return configuration.resourceInstances(isCandidate).some(({ resource, config }) => {
    const target = ["filename", "file", "file_path"].map((argument) => config.entries.get(argument)).find(Boolean);
    if (!target) return false;
    const isLocal = resource.type === "local_file";
    if (target.kind === "string") {
      const written = isLocal ? run.access.resolvePath(target.value) : path.join(repository, target.value);
      return written !== undefined && isInside(missing, written);
    }
    const { prefix, suffix } = knownEnds(target);
    if (isLocal) return suffix.includes("/") && missing.endsWith(suffix);
    const start = path.join(repository, prefix);
    return missing.startsWith(start) || isInside(missing, start);
  });
}

/** Whether a file that is missing here may be there when Terraform runs. */
export function mayAppearLater(configuration: Configuration, file: string): boolean {
  const { loader, repository, run } = configuration;
  const { name: stem, base, dir, ext } = path.parse(file);
  // A link that leads nowhere here has the file's own name.
  const isSource = (other: string): boolean =>
    other === base ||
    (other.startsWith(base) &&
      SOURCE_OF_FILE.test(other.slice(base.length)) &&
      !/t(m)?pl|template/.test(other.slice(base.length))) ||
    (other.startsWith(stem) && SOURCE_OF_FILE.test(other.slice(stem.length, -ext.length)));
  return (
    run.probedFiles.has(file) ||
    configuration.wrapper?.runsHooks === true ||
    loader.isDownloaded(file) ||
    // Tools keep files of one machine in these.
    relativePath(repository, dir)
      .split("/")
      .some((folder) => SKIPPED_FOLDERS.has(folder)) ||
    isIgnoredByGit(loader, repository, file) ||
    namesIn(loader.files, dir).some(isSource) ||
    isInSubmodule(loader.files, repository, file) ||
    mayBeWritten(configuration, file)
  );
}

/** Whether a path starts from `path.module`. Any other relative path starts from the folder where Terraform runs. */
export function startsFromModule(value: Value | undefined): boolean {
  if (!value) return false;
  const expression = expressionAt(value.at);
  if (expression && referencesIn(expression).some((one) => addressOf(one).address === "path.module")) return true;
  const pieces = value.kind === "string" ? (value.spans ?? []).map((span) => span.value) : [];
  return [value.from, ...pieces, ...(value.call?.args ?? [])].some(startsFromModule);
}

/** Whether a module configures a backend or a provider, as one does that Terraform runs in. */
export function isRunDirectly({ files, providers }: Module): boolean {
  return providers.size > 0 || files.some(hasBackend);
}

/** The existing path that a missing one most likely means: one whose last missing step is spelt a little differently. */
export function nearestPath(files: FileSystem, file: string, kind: EntryKind = "file"): string | undefined {
  const missing = ancestorsOf(file).findLast((step) => files.kind(step) === undefined) ?? file;
  const [folder, name] = [path.dirname(missing), path.basename(missing)];
  const names = namesIn(files, folder);
  const meant = nearest(name, names) ?? names.find((other) => other.startsWith(`${name}.`));
  const whole = meant && path.join(folder, meant, path.relative(missing, file));
  return whole && files.kind(whole) === kind ? whole : undefined;
}

import path from "node:path";
import { KUSTOMIZATION_NAMES } from "../../files/kustomization-names.js";
import type { FileSystem } from "../../files/file-system.js";
import { relativePath } from "../../files/paths.js";
import type { HandStarts } from "../../kubernetes/sources/handing-over.js";
import type { Configuration } from "../../terraform/instances/configuration.js";
import type { Discovery } from "../../terraform/load/discover.js";
import type { Loader } from "../../terraform/load/loader.js";
import type { Settings } from "../config/settings.js";
import type { Project } from "../run/project.js";
import type { RootDefinition } from "./definition.js";
import type { RootQueue } from "./queue.js";

/** The Kubernetes YAML at the given paths. */
export interface ProjectYaml {
  readonly kustomizations: readonly string[];
  /** The files that seem to hold objects. */
  readonly manifests: readonly string[];
  /** Those of them that seem to hold an Application or a Flux Kustomization. */
  readonly starts: readonly string[];
  /** Where only a part of the repository is linted: what no root of the whole repository reaches. */
  readonly byHand?: HandStarts;
}

// Only a file with such lines is parsed. They start a line, so an object inside another one does not count.
const STARTS = [
  [/^apiVersion: *["']?argoproj\.io\//m, /^kind: *["']?Application(Set)?\b/m],
  [/^apiVersion: *["']?kustomize\.toolkit\.fluxcd\.io\//m],
  [/^kind: *["']?FluxInstance\b/m],
];
/** What is put away, shown, tested or copied from. `test` alone is often an environment, and `docs` an application. */
const NOT_APPLIED =
  /(^|\/)\.|\{\{|^(docs?|tests?)\/|(^|\/)_*(archived?|examples?|samples?|templates?|skeleton|testdata|fixtures)_*\/|[._-](example|sample|template|tmpl|tpl|j2)\.ya?ml$/;
const OBJECT = [/^apiVersion:/m, /^kind:/m, /^metadata:/m];

export function isYamlFile(file: string): boolean {
  return /\.ya?ml$/.test(file) || KUSTOMIZATION_NAMES.includes(path.basename(file));
}

export function kindOfYaml(files: FileSystem, file: string): "start" | "manifest" | undefined {
  if (KUSTOMIZATION_NAMES.includes(path.basename(file))) return undefined;
  let text: string;
  try {
    text = new TextDecoder().decode(files.read(file));
  } catch {
    // Whatever deploys it will say that it cannot be read.
    return undefined;
  }
  const has = (lines: readonly RegExp[]): boolean => lines.every((line) => line.test(text));
  return !has(OBJECT) ? undefined : STARTS.some(has) ? "start" : "manifest";
}

export function yamlOf(
  settings: Settings,
  { files }: Loader,
  found: readonly Pick<Discovery, "kustomizations" | "yamlFiles">[],
): ProjectYaml {
  const wanted = (list: "kustomizations" | "yamlFiles"): string[] =>
    [...new Set(found.flatMap((each) => each[list]))].filter((file) => !settings.isExcluded(file)).sort();
  const kinds = wanted("yamlFiles").map((file) => [file, kindOfYaml(files, file)] as const);
  return {
    kustomizations: wanted("kustomizations"),
    manifests: kinds.flatMap(([file, kind]) => (kind ? file : [])),
    starts: kinds.flatMap(([file, kind]) => (kind === "start" ? file : [])),
  };
}

export function yamlFilesReadBy({ filesRead }: Configuration): string[] {
  return [...filesRead].map((file) => file.path).filter(isYamlFile);
}

/** The root for the starts that no other has reached, if there are any. It comes after all others. */
export function rootsByHand(
  { yaml, repository, settings }: Project,
  { covered: reached, oldestKubernetes }: RootQueue,
): RootDefinition[] {
  const left = (files: readonly string[]): string[] => files.filter((file) => !reached.has(file));
  const isInPlainFolder = (file: string): boolean => !NOT_APPLIED.test(relativePath(repository, file));
  const byHand = yaml.byHand ?? {
    files: left(yaml.starts).filter(isInPlainFolder),
    kustomizations: left(yaml.kustomizations),
    built: yaml.kustomizations.filter((file) => reached.has(file)),
    reached: yaml.starts.filter((file) => reached.has(file)),
    oldestKubernetes,
  };
  if (byHand.files.length === 0) return [];
  const given = settings.forRoot(repository);
  return [
    {
      directory: repository,
      module: repository,
      environment: undefined,
      inputs: [],
      settings: given.kubernetesVersion ? given : { ...given, oldestKubernetes: byHand.oldestKubernetes },
      byHand,
    },
  ];
}

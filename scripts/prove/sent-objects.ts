import { createHash } from "node:crypto";
import { join, resolve } from "node:path";
import { lintProject } from "../../src/engine/run/lint.js";
import { type Finding, overlay } from "../../src/index.js";
import type { Rule } from "../../src/engine/rule.js";
import { RULES } from "../../src/rules/index.js";
import { type ApiServer, DEFAULT_KUBERNETES, type Reply } from "../lab/api-server.js";
import { type ApiObject, collectionOf } from "../lab/discovery.js";
import type { Mutant } from "./mutants.js";

// Giving the same objects to an API server and to the linter.

/** A conflict of names is found after validation and admission. */
export const ACCEPTED = new Set([201, 409]);
export const DRY_RUN = "?dryRun=All&fieldValidation=Strict";
/** The rules were written against the misses of this seed. */
const TUNED_SEED = "1";
export const SEED = process.env["SEED"] ?? TUNED_SEED;

export type Post = (object: ApiObject, query?: string) => Promise<Reply>;

export function posterTo(server: ApiServer): Post {
  const collections = new Map<string, string>();
  return async (object, query = DRY_RUN) => {
    const key = `${object.apiVersion} ${object.kind} ${object.metadata.namespace}`;
    const collection = collections.get(key) ?? (await collectionOf(server, object));
    collections.set(key, collection);
    return server.request("POST", collection + query, object);
  };
}

/** A stored object as a client would send it: the server labels a Job's pods itself. */
export function asSent(object: ApiObject): ApiObject {
  if (object.kind !== "Job") return object;
  const generated = /(^|\/)(controller-uid|job-name|selector|manualSelector)$/;
  return JSON.parse(
    JSON.stringify(object, (key, value: unknown) => (generated.test(key) ? undefined : value)),
  ) as ApiObject;
}

/** Any other seed than the tuned one draws only from the changes that the tuned one did not. */
export function sampleOf<T extends Pick<Mutant, "change">>(all: readonly T[], size: number): T[] {
  const drawn = (mutants: readonly T[], seed: string): T[] =>
    mutants
      .map((mutant) => ({
        mutant,
        rank: createHash("sha1")
          .update(seed + mutant.change)
          .digest("hex"),
      }))
      .sort((a, b) => (a.rank < b.rank ? -1 : 1))
      .slice(0, size)
      .map(({ mutant }) => mutant);
  const tunedOn = new Set(drawn(all, TUNED_SEED));
  return SEED === TUNED_SEED
    ? [...tunedOn]
    : drawn(
        all.filter((one) => !tunedOn.has(one)),
        SEED,
      );
}

interface Surroundings {
  /** By key of the config: the documents of the file that it names. */
  readonly filed?: Partial<Record<"crds" | "policies", readonly object[]>>;
  /** Objects that each root also makes. */
  readonly beside?: readonly ApiObject[];
  readonly rules?: readonly Rule[];
}

/** The findings for each object. Each is a `kubectl_manifest`, which sends it as it is, in a folder named after its index. */
export async function findingsFor(
  objects: readonly ApiObject[],
  { filed = {}, beside = [], rules = RULES }: Surroundings = {},
): Promise<Finding[][]> {
  if (objects.length === 0) return [];
  const cwd = resolve("/objects");
  const block = (object: ApiObject, index: number): string =>
    `resource "kubectl_manifest" "it${index}" {\n  yaml_body = yamlencode(${JSON.stringify(object).replace(/[$%](?=\{)/g, "$&$&")})\n}\n`;
  const config = Object.fromEntries(Object.keys(filed).map((key) => [key, [`${key}.yaml`]]));
  const files: [string, string][] = [
    [".tfkubelint.json", JSON.stringify(config)],
    ...Object.entries(filed).map(([key, documents]): [string, string] => [
      `${key}.yaml`,
      documents.map((one) => JSON.stringify(one)).join("\n---\n"),
    ]),
    ...objects.map((object, index): [string, string] => [`${index}/main.tf`, [object, ...beside].map(block).join("")]),
  ];
  const fileSystem = overlay(new Map(files.map(([name, text]) => [join(cwd, name), text])));
  const kubernetesVersion = DEFAULT_KUBERNETES.replace(/\.\d+$/, "");
  const { findings, errors } = await lintProject({ cwd, fileSystem, kubernetesVersion }, rules);
  // A policy cannot be evaluated on an object with values of the wrong type, which the server refuses anyway.
  const faults = errors.filter(({ location }) => location?.file !== "policies.yaml");
  if (faults.length > 0) throw new Error(JSON.stringify(faults.slice(0, 3)));
  const found = objects.map((): Finding[] => []);
  for (const finding of findings) found[parseInt(finding.location.file)]?.push(finding);
  return found;
}

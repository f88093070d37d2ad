import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { load, loadAll } from "js-yaml";
import { openProject } from "../../src/engine/run/project.js";
import { overlay } from "../../src/index.js";
import { Cluster } from "../../src/kubernetes/model/cluster.js";
import { allParts, isBlank, type Part } from "../../src/kubernetes/model/parts.js";
import { yamlSource } from "./yaml-source.js";
import { COMBINATIONS } from "../../src/kubernetes/validation/combinations.js";
import { ALSO_REQUIRED, KEY_CONSTRAINTS, VALUE_CONSTRAINTS } from "../../src/kubernetes/validation/values.js";
import { RULES } from "../../src/rules/index.js";
import { string } from "../../src/values/value.js";
import type { ApiObject } from "../lab/discovery.js";
import { type Mutant, mutantsOf, withField } from "./mutants.js";
import { readRecording } from "./object-suites.js";
import { asSent, findingsFor } from "./sent-objects.js";

// The rows of the tables in src/kubernetes/validation, and the changed objects that put them to the test.

const FOLDER = fileURLToPath(new URL("../../test/fixtures/validation", import.meta.url));
export const VERDICTS = join(FOLDER, "verdicts.json");

/** By the field that is changed, then by what is done to it: whether the API server takes the object. */
export type Verdicts = Record<string, Partial<Record<"accepted" | "refused", string[]>>>;

interface Row {
  readonly name: string;
  readonly type: string;
  isBrokenBy(part: Part): boolean;
}

function rowsOf<T>(
  table: Readonly<Record<string, Readonly<Record<string, T>> | readonly T[]>>,
  row: (key: string, entry: T) => [name: string, isBrokenBy: Row["isBrokenBy"]],
): Row[] {
  return Object.entries(table).flatMap(([type, entries]) =>
    Object.entries<T>(entries).map(([key, entry]) => {
      const [name, isBrokenBy] = row(key, entry);
      return { name: `${type}: ${name}`, type, isBrokenBy };
    }),
  );
}

export const ROWS: readonly Row[] = [
  ...rowsOf(VALUE_CONSTRAINTS, (name, constraint) => [
    `the value of ${name}`,
    ({ field, schema }) =>
      (schema.fields?.get(name)?.type === "list" ? field.get(name).items() : [field.get(name)]).some(
        (one) => one.text && constraint(one),
      ),
  ]),
  ...rowsOf(KEY_CONSTRAINTS, (name, constraint) => [
    `the keys of ${name}`,
    ({ field }) =>
      field
        .get(name)
        .entries()
        .some(([key]) => constraint(field.with(string(key)))),
  ]),
  ...rowsOf(ALSO_REQUIRED, (_, name) => [`${name} is required`, ({ field }) => isBlank(field.get(name))]),
  ...rowsOf(COMBINATIONS, (index, relation) => [`combination ${index}`, (part) => relation(part) !== undefined]),
];

const cwd = resolve("/objects");

export function rowsBrokenBy(object: ApiObject): string[] {
  const file = join(cwd, "object.yaml");
  const files = new Map([
    [join(cwd, "main.tf"), ""],
    [file, JSON.stringify(object)],
  ]);
  const { loader } = openProject({ cwd, fileSystem: overlay(files) }, RULES);
  const parts = allParts(new Cluster([yamlSource(loader, [file])], loader));
  return ROWS.filter((row) => parts.some((part) => part.schema.name === row.type && row.isBrokenBy(part))).map(
    ({ name }) => name,
  );
}

/** How many errors the two rules that read the tables give for each object. */
export async function errorCounts(mutants: readonly Mutant[]): Promise<number[]> {
  const rules = RULES.filter(({ id }) => id === "invalid-value" || id === "invalid-combination");
  const objects = mutants.map(({ object }) => object);
  return (await findingsFor(objects, { rules })).map((found) => found.filter(({ level }) => level === "error").length);
}

/** Valid objects: those that the provider was seen to send, and more for the fields that those lack. */
export function originals(): ApiObject[] {
  const more = loadAll(readFileSync(join(FOLDER, "objects.yaml"), "utf8")) as ApiObject[];
  return [...Object.values(readRecording("current")).map(asSent), ...more];
}

/** The usual changes of one field, and those of changes.yaml. */
export function tableMutants(objects: readonly ApiObject[]): Mutant[] {
  const chosen = load(readFileSync(join(FOLDER, "changes.yaml"), "utf8")) as Record<string, Record<string, unknown[]>>;
  return objects.flatMap((object) => [
    ...mutantsOf(object),
    ...Object.entries(chosen[`${object.kind} ${object.metadata.name}`] ?? {}).flatMap(([path, values]) =>
      values.map((value) => withField(object, path.split("."), value, `set to ${JSON.stringify(value)}`)),
    ),
  ]);
}

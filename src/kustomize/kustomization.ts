import { nearest } from "../support/nearest.js";
import { isPrimitive, type ObjectValue, string, type Value } from "../values/value.js";
import { BuildFailure } from "./errors.js";
import { child, standingAt, mapMembers, mapOf, textAt, rebuiltMap } from "./nodes.js";
import { writtenText } from "./scalars.js";

type Shape =
  "string" | "bool" | "number" | "strings by name" | "any" | readonly [Shape] | { readonly [field: string]: Shape };

function texts(names: string): Record<string, Shape> {
  return Object.fromEntries(names.split(" ").map((name) => [name, "string"]));
}

function switches(names: string): Record<string, Shape> {
  return Object.fromEntries(names.split(" ").map((name) => [name, "bool"]));
}

const STRINGS: Shape = ["string"];
const METADATA = { labels: "strings by name", annotations: "strings by name" } as const;
const ID = texts("group version kind name namespace");
const SELECTOR = { ...ID, ...texts("labelSelector annotationSelector") };
const PATCH = { ...texts("path patch"), target: SELECTOR, options: switches("allowNameChange allowKindChange") };
const IMAGE = texts("name newName newTag digest tagSuffix");
const OPTIONS = { ...METADATA, ...switches("disableNameSuffixHash immutable") };
const GENERATOR = {
  ...texts("name namespace behavior env"),
  literals: STRINGS,
  files: STRINGS,
  envs: STRINGS,
  options: OPTIONS,
};
const FIELD_OPTIONS = { ...texts("delimiter encoding"), index: "number", create: "bool" } as const;
const REPLACEMENT = {
  ...texts("path sourceValue"),
  source: { ...ID, fieldPath: "string", options: FIELD_OPTIONS },
  targets: [{ select: SELECTOR, reject: [SELECTOR], fieldPaths: STRINGS, options: FIELD_OPTIONS }],
} as const;

const KUSTOMIZATION: Shape = {
  ...texts("apiVersion kind namePrefix nameSuffix namespace"),
  metadata: { ...texts("name namespace"), ...METADATA },
  openapi: "strings by name",
  commonLabels: "strings by name",
  commonAnnotations: "strings by name",
  labels: [
    {
      pairs: "strings by name",
      ...switches("includeSelectors includeTemplates includeVolumeClaimTemplates"),
      fields: [{ ...texts("group version kind path"), create: "bool" }],
    },
  ],
  patches: [PATCH],
  patchesJson6902: [PATCH],
  images: [IMAGE],
  imageTags: [IMAGE],
  replacements: [REPLACEMENT],
  replicas: [{ name: "string", count: "number" }],
  vars: [{ name: "string", objref: { ...ID, apiVersion: "string" }, fieldref: texts("fieldPath") }],
  sortOptions: "any",
  configMapGenerator: [GENERATOR],
  secretGenerator: [{ ...GENERATOR, type: "string" }],
  generatorOptions: OPTIONS,
  helmGlobals: texts("chartHome configHome"),
  helmCharts: [
    {
      ...texts("name version repo releaseName namespace valuesFile valuesMerge kubeVersion nameTemplate"),
      ...switches("includeCRDs skipHooks skipTests debug devel"),
      additionalValuesFiles: STRINGS,
      apiVersions: STRINGS,
      valuesInline: "any",
    },
  ],
  helmChartInflationGenerator: "any",
  ...Object.fromEntries(
    "resources bases components crds configurations generators transformers validators buildMetadata patchesStrategicMerge"
      .split(" ")
      .map((name) => [name, STRINGS]),
  ),
};

const API_VERSIONS = new Map([
  ["Kustomization", "kustomize.config.k8s.io/v1beta1"],
  ["Component", "kustomize.config.k8s.io/v1alpha1"],
]);

function wrongForm(name: string, wanted: string, value: Value): BuildFailure {
  const help = wanted === "a string" && isPrimitive(value) ? "put it in quotes" : `write it as ${wanted}`;
  return new BuildFailure(`${name} must be ${wanted}`, value.at, help);
}

function withFields(value: ObjectValue, fields: Readonly<Record<string, Shape>>, isLenient: boolean): Value {
  const names = Object.keys(fields);
  const entries = [...value.entries].flatMap(([written, member]): [string, Value][] => {
    // Go's JSON decoder ignores the case of a field's name.
    const name = names.includes(written) ? written : names.find((one) => one.toLowerCase() === written.toLowerCase());
    if (name !== undefined) return [[name, shaped(member, fields[name] ?? "any", name, isLenient)]];
    if (isLenient) return [];
    const meant = nearest(written, names);
    throw new BuildFailure(
      `kustomize knows no field "${written}" here`,
      member.key,
      meant ? `write ${meant}` : "remove it",
    );
  });
  return rebuiltMap(value, new Map(entries));
}

function shaped(value: Value, shape: Shape, name: string, isLenient: boolean): Value {
  if (shape === "any" || value.kind === "null" || value.kind === "unknown") return value;
  if (shape === "string" && isLenient && isPrimitive(value)) return standingAt(value, string(writtenText(value)));
  if (shape === "string" || shape === "bool" || shape === "number") {
    if (value.kind === shape) return value;
    throw wrongForm(name, shape === "bool" ? "true or false" : `a ${shape}`, value);
  }
  if (Array.isArray(shape)) {
    if (value.kind !== "list") throw wrongForm(name, "a list", value);
    return mapMembers(value, (item) => shaped(item, shape[0] as Shape, `each item of ${name}`, isLenient));
  }
  if (value.kind !== "object") throw wrongForm(name, "a map", value);
  if (shape === "strings by name") return mapMembers(value, (member, key) => shaped(member, "string", key, isLenient));
  return withFields(value, shape as Readonly<Record<string, Shape>>, isLenient);
}

/**
 * The fields of a kustomization file, each under its own spelling. Throws where kustomize refuses the file.
 * `isLenient`: it is read as Flux reads the file at its path, which drops unknown fields and takes numbers for texts.
 */
export function kustomizationFrom(document: Value | undefined, isLenient: boolean): ObjectValue {
  const value = shaped(document ?? mapOf({}), KUSTOMIZATION, "a kustomization", isLenient) as ObjectValue;
  const [kind, apiVersion] = [textAt(value, "kind") || "Kustomization", textAt(value, "apiVersion")];
  const needed = API_VERSIONS.get(kind);
  if (!needed)
    throw new BuildFailure(
      `a kustomization cannot be of kind ${kind}`,
      child(value, "kind")?.at,
      "write Kustomization or Component",
    );
  if (apiVersion && apiVersion !== needed)
    throw new BuildFailure(
      `a ${kind} of kustomize cannot have this apiVersion`,
      child(value, "apiVersion")?.at,
      `write ${needed}`,
    );
  return value;
}

/** The replacements in a file of their own: one, or a list. */
export function replacementsFrom(document: Value): readonly Value[] {
  const all = document.kind === "list" ? document.items : [document];
  return all.map((one) => shaped(one, REPLACEMENT, "a replacement", true));
}

export function isEmptyKustomization({ entries }: ObjectValue): boolean {
  return [...entries].every(([name, { kind }]) => kind === "null" || name === "kind" || name === "apiVersion");
}

import type { Range } from "../../files/source.js";
import { isPrimitive, NULL, primitiveText, type Value } from "../../values/value.js";
import { parseVersion } from "../versions.js";

/** An entry of `dependencies` in Chart.yaml. */
export interface Dependency {
  readonly name: string;
  readonly alias: string | undefined;
  readonly version: string;
  readonly repository: string;
  /** Paths of values, of which the first that is true or false decides. */
  readonly conditions: readonly string[];
  readonly tags: readonly string[];
  readonly imports: readonly { readonly child: string; readonly parent: string }[];
  readonly at: Range | undefined;
}

/** What Helm refuses in one of a chart's own files. `problem` follows "in its Chart.yaml, ". */
export interface MetadataFault {
  readonly problem: string;
  readonly at: Range | undefined;
}

/** Go's decoder takes the name of a field in any case. */
export function memberOf(value: Value, key: string): Value {
  if (value.kind !== "object") return NULL;
  const folded = key.toLowerCase();
  return value.entries.get(key) ?? [...value.entries].find(([name]) => name.toLowerCase() === folded)?.[1] ?? NULL;
}

export function textIn(value: Value): string {
  return isPrimitive(value) ? primitiveText(value) : "";
}

function itemsOf(value: Value): readonly Value[] {
  return value.kind === "list" ? value.items : [];
}

function dependencyOf(entry: Value): Dependency {
  const text = (key: string): string => textIn(memberOf(entry, key));
  return {
    name: text("name"),
    alias: text("alias") || undefined,
    version: text("version"),
    repository: text("repository"),
    conditions: text("condition").trim().split(",").filter(Boolean),
    tags: itemsOf(memberOf(entry, "tags")).map(textIn),
    imports: itemsOf(memberOf(entry, "import-values")).map((item) =>
      item.kind === "object"
        ? { child: textIn(memberOf(item, "child")), parent: textIn(memberOf(item, "parent")) }
        : { child: `exports.${textIn(item)}`, parent: "." },
    ),
    at: memberOf(entry, "name").at,
  };
}

export function dependenciesIn(file: Value): Dependency[] {
  return itemsOf(memberOf(file, "dependencies")).map(dependencyOf);
}

/** The Go type that Helm decodes a part of a file into. Any scalar serves as a text. */
type Shape =
  | "text"
  | "boolean"
  | "time"
  | "anything"
  | { readonly listOf: Shape }
  | { readonly mapOf: Shape }
  | { readonly fields: Readonly<Record<string, Shape>> };

export const TEXT_FIELDS =
  "name home version description icon apiVersion condition tags appVersion kubeVersion type".split(" ");

function texts(names: readonly string[]): Record<string, Shape> {
  return Object.fromEntries(names.map((name) => [name, "text"]));
}

function dependenciesShape(): Shape {
  const plain = texts(["name", "version", "repository", "condition", "alias"]);
  return {
    listOf: {
      fields: { ...plain, tags: { listOf: "text" }, enabled: "boolean", "import-values": { listOf: "anything" } },
    },
  };
}

function shapeFault(value: Value, shape: Shape, name: string): MetadataFault | undefined {
  if (value.kind === "null" || value.kind === "unknown" || shape === "anything") return undefined;
  const mustBe = (what: string): MetadataFault => ({ problem: `${name || "the whole"} must be ${what}`, at: value.at });
  const first = (members: (readonly [Value, Shape, string])[]): MetadataFault | undefined =>
    members.map((member) => shapeFault(...member)).find(Boolean);
  if (shape === "text") return isPrimitive(value) ? undefined : mustBe("a string");
  if (shape === "boolean") return value.kind === "bool" ? undefined : mustBe("true or false, without quotes");
  if (shape === "time") return /^\d{4}-\d/.test(textIn(value)) ? undefined : mustBe("a time");
  if ("listOf" in shape)
    return value.kind === "list"
      ? first(value.items.map((item, index) => [item, shape.listOf, `${name}[${index}]`]))
      : mustBe("a list");
  if (value.kind !== "object") return mustBe("a map");
  const inner = (key: string): string => (name ? `${name}.${key}` : key);
  return "mapOf" in shape
    ? first([...value.entries].map(([key, member]) => [member, shape.mapOf, inner(key)]))
    : first(Object.entries(shape.fields).map(([key, field]) => [memberOf(value, key), field, inner(key)]));
}

export function lockFault(lock: Value): MetadataFault | undefined {
  return shapeFault(lock, { fields: { generated: "time", digest: "text", dependencies: dependenciesShape() } }, "");
}

function listingFault(file: Value): MetadataFault | undefined {
  for (const key of ["maintainers", "dependencies"]) {
    const empty = itemsOf(memberOf(file, key)).find(({ kind }) => kind === "null");
    if (empty) return { problem: `${key} has an empty item`, at: empty.at };
  }
  const seen = new Set<string>();
  for (const { name, alias, at } of dependenciesIn(file)) {
    if (alias && !/^[\w-]+$/.test(alias))
      return { problem: `the alias "${alias}" may hold only letters, digits, "-" and "_"`, at };
    if (seen.has(alias ?? name)) return { problem: `two dependencies have the name or alias "${alias ?? name}"`, at };
    seen.add(alias ?? name);
  }
  return undefined;
}

/** For Chart.yaml, and for requirements.yaml, which Helm decodes over it. */
export function fieldsFault(file: Value): MetadataFault | undefined {
  const fields: Record<string, Shape> = {
    ...texts(TEXT_FIELDS),
    sources: { listOf: "text" },
    keywords: { listOf: "text" },
    maintainers: { listOf: { fields: texts(["name", "email", "url"]) } },
    deprecated: "boolean",
    annotations: { mapOf: "text" },
    dependencies: dependenciesShape(),
  };
  return shapeFault(file, { fields }, "") ?? listingFault(file);
}

function isValidVersion(text: string): boolean {
  const version = parseVersion(text);
  return version !== undefined && !text.includes("_") && !/(^|\.)0\d+(\.|$)/.test(version.prerelease);
}

/** For a Chart.yaml that has a name and a version. */
export function identityFault(metadata: Value): MetadataFault | undefined {
  const fault = (key: string, isValid: (text: string) => boolean, problem: string): MetadataFault | undefined => {
    const value = memberOf(metadata, key);
    return isValid(textIn(value)) ? undefined : { problem, at: value.at };
  };
  return (
    fault("name", (name) => !name.includes("/"), 'the name must not hold a "/"') ??
    fault("version", isValidVersion, "the version does not look like 1.2.3") ??
    fault("type", (type) => /^(application|library|)$/.test(type), "type must be application or library")
  );
}

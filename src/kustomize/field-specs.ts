import { NULL, type Value } from "../values/value.js";
import { BuildFailure } from "./errors.js";
import { child, mapMembers, mapOf, textAt, withChild } from "./nodes.js";
import { isOfKind, type Kind, type Resource, withValue } from "./resource.js";

/** A field that a transformer changes, in the objects of some kinds. Lists on the way are entered. */
export interface FieldSpec extends Kind {
  readonly path: string;
  readonly creates: boolean;
}

/** Fields that hold the name of an object of some kind. */
export interface NameReference {
  readonly target: Kind;
  readonly referrers: readonly FieldSpec[];
}

export function kindAt(value: Value | undefined): Kind {
  const text = (name: string): string => textAt(value, name) ?? "";
  return { group: text("group"), version: text("version"), kind: text("kind") };
}

export function fieldSpecOf(value: Value): FieldSpec {
  return { ...kindAt(value), path: textAt(value, "path") ?? "", creates: textAt(value, "create") === "true" };
}

/** Adds the specs that say something new. As in kustomize, a narrow spec that is there keeps a wider one out. */
export function mergedSpecs(own: readonly FieldSpec[], others: readonly FieldSpec[]): readonly FieldSpec[] {
  if (own === others) return own;
  const all = [...own];
  for (const spec of others) {
    const same = all.find((one) => one.path === spec.path && isOfKind(one, spec));
    if (same && same.creates !== spec.creates)
      throw new BuildFailure(`two field specs for ${spec.path} differ in "create"`, undefined, "keep one of them");
    if (!same) all.push(spec);
  }
  return all;
}

/** A backslash keeps a delimiter in its step. */
export function splitPath(path: string, delimiter: "/" | "."): string[] {
  const steps = path.split(delimiter === "/" ? /(?<!\\)\// : /(?<!\\)\./);
  return (steps.length > 1 && steps[0] === "" ? steps.slice(1) : steps).map((step) =>
    step.replaceAll(`\\${delimiter}`, delimiter),
  );
}

const stepsBySpec = new WeakMap<FieldSpec, readonly string[]>();

type Change = (field: Value) => Value;

function changed(value: Value, steps: readonly string[], depth: number, creates: boolean, change: Change): Value {
  const step = steps[depth];
  if (step === undefined) return change(value);
  if (value.kind === "null" || value.kind === "unknown") return value;
  if (value.kind === "list") return mapMembers(value, (item) => changed(item, steps, depth, creates, change));
  if (value.kind !== "object")
    throw new BuildFailure(`${steps.slice(0, depth).join(".")} must be a map or a list`, value.at, "correct its form");
  const name = step.endsWith("[]") ? step.slice(0, -2) : step;
  const old = child(value, name);
  const inner = old ?? (creates && name === step ? (depth + 1 < steps.length ? mapOf({}) : NULL) : undefined);
  const now = inner && changed(inner, steps, depth + 1, creates, change);
  return now === old ? value : withChild(value, [name], now);
}

/** Changes a field wherever a spec finds it. With `mayCreate`, one that is missing is given as a null, if the spec says so. */
export function atSpec(resource: Resource, spec: FieldSpec, mayCreate: boolean, change: Change): Resource {
  if (!isOfKind(resource.id, spec)) return resource;
  const steps = stepsBySpec.get(spec) ?? splitPath(spec.path, "/");
  stepsBySpec.set(spec, steps);
  return withValue(resource, changed(resource.value, steps, 0, mayCreate && spec.creates, change));
}

export function atSpecs(resource: Resource, specs: readonly FieldSpec[], mayCreate: boolean, change: Change): Resource {
  return specs.reduce((reached, spec) => atSpec(reached, spec, mayCreate, change), resource);
}

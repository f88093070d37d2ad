import { nearest } from "../support/nearest.js";
import { isPrimitive, type ObjectValue, string, type Value } from "../values/value.js";
import { changeEach, type Step } from "./accumulation.js";
import { BuildFailure, BuildGap, neededItems, neededText } from "./errors.js";
import { withJsonPatch } from "./json-patch.js";
import { child, standingAt, isBlank, mapMembers, mapOf, textAt, withChild } from "./nodes.js";
import {
  allIdsOf,
  checkDistinct,
  describeId,
  type Id,
  idOf,
  isKnownText,
  keyOf,
  objectsAmong,
  remembered,
  type Resource,
  withValue,
} from "./resource.js";
import { asText } from "./scalars.js";
import { isTargeted } from "./select.js";
import { merged } from "./strategic-merge.js";
import { documentsInText } from "./yaml.js";

/** Kustomize reads these maps as texts and writes them back, so a number in them becomes a text. */
export function withTextsIn(value: ObjectValue, map: "labels" | "annotations"): ObjectValue {
  const old = child(value, "metadata", map);
  if (old?.kind !== "object") return value;
  const converted = (member: Value): Value => {
    if (member.kind === "string" || member.kind === "unknown") return member;
    const isWrittenNull = member.kind === "null" && member.at !== undefined && member.at.end > member.at.start;
    return isPrimitive(member) ? asText(member) : standingAt(member, string(isWrittenNull ? "null" : ""));
  };
  return withChild(
    value,
    ["metadata", map],
    old.entries.size > 0 || old.extent === "open" ? mapMembers(old, converted) : undefined,
  );
}

function withMergePatch(resource: Resource, patch: ObjectValue, options?: Value): Resource | undefined {
  const allows = (change: string): boolean => textAt(options, `allow${change}Change`) === "true";
  const value = merged(resource.value, patch);
  if (!value) return undefined;
  const kept = [
    ["metadata", "namespace"],
    ...(allows("Name") ? [] : [["metadata", "name"]]),
    ...(allows("Kind") ? [] : [["kind"]]),
  ];
  return withValue(
    allows("Name") || allows("Kind") ? remembered(resource) : resource,
    kept.reduce((reached, path) => withChild(reached, path, child(resource.value, ...path)), value),
  );
}

function whyNotFound(resources: readonly Resource[], id: Id): string {
  const alike = resources.flatMap(allIdsOf).filter(({ kind }) => kind === id.kind);
  const namesake = alike.find(({ name }) => name === id.name);
  if (namesake && namesake.namespace !== id.namespace) return `give the patch the namespace "${namesake.namespace}"`;
  if (namesake) return `give the patch the apiVersion ${[namesake.group, namesake.version].filter(Boolean).join("/")}`;
  const meant = nearest(
    id.name,
    alike.map(({ name }) => name),
  );
  return meant ? `did you mean "${meant}"?` : "add the object to resources, or remove the patch";
}

/** The resource that a patch without a target names. Nothing if it may be among those that we do not see. */
function namedBy({ state }: Step, patch: ObjectValue): Resource | undefined {
  const id = idOf(patch);
  const at = child(patch, "metadata", "name")?.at;
  const key = keyOf(id);
  const alike = state.resources.filter((resource) => allIdsOf(resource).some(({ kind }) => kind === id.kind));
  const [only, other] = alike.filter((resource) => allIdsOf(resource).some((one) => keyOf(one) === key));
  if (only && !other) return only;
  if (![id, ...alike.map((one) => one.id)].every((one) => isKnownText(keyOf(one))))
    throw new BuildGap("unknown-build", "the name of an object that a patch may be for is not known", at);
  if (other) throw new BuildFailure(`several objects are or were ${describeId(id)}`, at, "give the patch a target");
  if (state.gaps.length > 0) return undefined;
  throw new BuildFailure(`there is no ${describeId(id)} for this patch`, at, whyNotFound(state.resources, id));
}

function changeTargets(step: Step, target: Value, change: (resource: Resource) => Resource | undefined): void {
  const { state } = step;
  const selected = new Set(state.resources.filter((resource) => isTargeted(resource, target)));
  if (selected.size > 0 && target.at) state.usedTargets = [...state.usedTargets, target.at];
  if (selected.size === 0 && state.gaps.length === 0) {
    const kind = textAt(target, "kind");
    const names = state.resources.flatMap(allIdsOf).flatMap((id) => (!kind || id.kind === kind ? id.name : []));
    const kinds = [...new Set(state.resources.map(({ id }) => id.kind))];
    state.idlePatches = [...state.idlePatches, { target, names: [...new Set(names)].filter(isKnownText), kinds }];
  }
  changeEach(step, (resource) => (selected.has(resource) ? change(resource) : resource));
}

function asSent(patch: ObjectValue, { value }: Resource): ObjectValue {
  return withChild(
    withTextsIn(withTextsIn(patch, "labels"), "annotations"),
    ["apiVersion"],
    child(value, "apiVersion"),
  );
}

/** Kustomize takes a patch that starts with a bracket for JSON, and does not try YAML on it. */
function checkJson(entry: Value, operations: Value): void {
  const inline = textAt(entry, "patch") ?? textAt(entry, "jsonOp");
  const text = isBlank(child(entry, "path")) ? inline : operations.at?.file.text;
  if (!text?.startsWith("[")) return;
  try {
    JSON.parse(text);
  } catch {
    throw new BuildFailure(
      "a patch that starts with [ must be valid JSON",
      operations.at ?? entry.at,
      "put its keys and texts in double quotes, or write it as a list with dashes",
    );
  }
}

function applyOperations(step: Step, entry: Value, patch: Value, remembers: boolean): void {
  checkJson(entry, patch);
  const operations = neededItems(patch);
  const target = child(entry, "target");
  if (!target) throw new BuildFailure("a JSON patch needs a target", entry.at, "add target, with a kind and a name");
  changeTargets(step, target, (selected) => {
    step.spend(operations.length);
    const resource = remembers ? remembered(selected) : selected;
    // Kustomize keeps its own notes among the annotations, so a patch finds that map there.
    const hasNotes = resource.formerIds.length > 0 || resource.needsHash || resource.isInflated;
    const path = ["metadata", "annotations"];
    const before =
      hasNotes && !child(resource.value, ...path) ? withChild(resource.value, path, mapOf({})) : resource.value;
    const after = withValue(resource, withJsonPatch(before, operations, describeId(resource.id)));
    if (after.id.name === "" || after.id.kind === "")
      throw new BuildFailure(
        `this patch leaves ${describeId(resource.id)} without a name or a kind`,
        entry.at,
        "correct its path",
      );
    return withValue(after, withTextsIn(after.value, "annotations"));
  });
}

function documentsOf(step: Step, entry: Value, dialect: "kustomize" | "kubernetes"): readonly Value[] {
  const [path, text] = [child(entry, "path"), child(entry, "patch") ?? child(entry, "jsonOp")];
  if (isBlank(path) === isBlank(text))
    throw new BuildFailure("a patch needs either path or patch", entry.at, "give one of the two");
  return text && !isBlank(text) ? documentsInText(text, dialect, step.at) : step.documents(path as Value, dialect);
}

/** An entry of `patches`. */
export function applyPatch(step: Step, entry: Value): void {
  const [first] = documentsOf(step, entry, "kubernetes");
  if (first?.kind === "list") return applyOperations(step, entry, first, true);
  const patches = objectsAmong(documentsOf(step, entry, "kustomize"));
  const [target, options, [patch, other]] = [child(entry, "target"), child(entry, "options"), patches];
  if (target && other)
    throw new BuildFailure(
      "a patch with a target can hold only one document",
      entry.at,
      "give each document an entry of its own",
    );
  if (target && patch) {
    changeTargets(step, target, (resource) => withMergePatch(resource, asSent(patch, resource), options));
    return checkDistinct(step.state.resources);
  }
  for (const one of patches) {
    const named = namedBy(step, one);
    changeEach(step, (resource) => (resource === named ? withMergePatch(resource, one, options) : resource));
  }
}

/** The entries of `patchesStrategicMerge`. Each is the name of a file, or the patch itself. */
export function applyMergePatches(step: Step, entries: readonly Value[]): void {
  const patches = entries.flatMap((entry) => {
    const isInline = entry.kind !== "string" || /\n|^\s*\{/.test(entry.value);
    return objectsAmong(isInline ? documentsInText(entry, "kustomize", step.at) : step.documents(entry, "kustomize"));
  });
  if (entries.length > 0 && patches.length === 0)
    throw new BuildFailure("the files of patchesStrategicMerge hold no patch", entries[0]?.at, "remove the field");
  for (const patch of patches) {
    const named = namedBy(step, patch);
    changeEach(step, (resource) => (resource === named ? withMergePatch(resource, asSent(patch, resource)) : resource));
  }
}

/** An entry of `patchesJson6902`. */
export function applyJsonPatch(step: Step, entry: Value): void {
  if (neededText(child(entry, "target", "name")) === "")
    throw new BuildFailure("an entry of patchesJson6902 needs the name of its target", entry.at, "add target.name");
  const [operations] = documentsOf(step, entry, "kubernetes");
  if (operations?.kind !== "list" || operations.items.length === 0)
    throw new BuildFailure(
      "an entry of patchesJson6902 must be a list of operations",
      entry.at,
      "move it to patches, or correct it",
    );
  applyOperations(step, entry, operations, false);
}

import { concatenate } from "../values/concatenate.js";
import { copyWith } from "../values/copy.js";
import { matchesPattern } from "../values/patterns.js";
import { string, type Value } from "../values/value.js";
import { changeEach, type Step } from "./accumulation.js";
import { BuildFailure, BuildGap, neededText } from "./errors.js";
import { atSpec, atSpecs, type FieldSpec } from "./field-specs.js";
import { child, standingAt, isBlank, mapMembers, mapOf, textAt, unknownAt, withChild, rebuiltMap } from "./nodes.js";
import {
  allIdsOf,
  ANY_KIND,
  checkDistinct,
  firstIdOf,
  idText,
  isKnownText,
  isOfKind,
  NO_NAMESPACE,
  remembered,
  withValue,
} from "./resource.js";

const OWN_NAMESPACE: FieldSpec = { ...ANY_KIND, path: "metadata/namespace", creates: true };

/** `options` are those of a NamespaceTransformer. */
export function setNamespace(
  step: Step,
  namespace: Value | undefined,
  specs: readonly FieldSpec[],
  options?: Value,
): void {
  if (!namespace || isBlank(namespace)) return;
  const isUnsetOnly = textAt(options, "unsetOnly") === "true";
  const subjects = textAt(options, "setRoleBindingSubjects") || "defaultOnly";
  const set = (old: Value | undefined): Value => (old && isUnsetOnly && !isBlank(old) ? old : namespace);
  const inSubject = (subject: Value): Value => {
    const isMoved =
      subjects === "defaultOnly"
        ? textAt(subject, "name") === "default"
        : subjects !== "none" && textAt(subject, "kind") === "ServiceAccount";
    return isMoved ? withChild(subject, ["namespace"], set(child(subject, "namespace"))) : subject;
  };
  changeEach(step, (before) => {
    // A chart gets the namespace as its release's, and may put objects elsewhere.
    if (before.isInflated) return before;
    const { id } = before;
    const isBinding = id.kind === "RoleBinding" || id.kind === "ClusterRoleBinding";
    const others = specs.filter(
      ({ path, kind }) =>
        path !== OWN_NAMESPACE.path &&
        (path !== "metadata/name" || (id.group === "" && id.version === "v1")) &&
        !(path === "subjects/namespace" && kind.endsWith("RoleBinding")),
    );
    const resource = atSpecs(
      remembered(before),
      id.namespace === NO_NAMESPACE ? others : [OWN_NAMESPACE, ...others],
      true,
      set,
    );
    const listed = isBinding ? child(resource.value, "subjects") : undefined;
    return listed
      ? withValue(resource, withChild(resource.value, ["subjects"], mapMembers(listed, inSubject)))
      : resource;
  });
  checkDistinct(step.state.resources);
}

const KEEP_THEIR_NAMES = ["CustomResourceDefinition", "APIService", "Namespace"];

export function addAffix(
  step: Step,
  side: "prefixes" | "suffixes",
  affix: Value | undefined,
  specs: readonly FieldSpec[],
): void {
  if (!affix || isBlank(affix)) return;
  const add = (old: Value): Value =>
    old.kind === "list" || old.kind === "object" || old.kind === "null"
      ? old
      : standingAt(old, concatenate(side === "prefixes" ? [affix, old] : [old, affix]));
  changeEach(step, (before) => {
    const first = firstIdOf(before);
    if (KEEP_THEIR_NAMES.includes(first.kind)) return before;
    return specs
      .filter((spec) => isOfKind(first, spec))
      .reduce((resource, spec) => {
        const noted =
          spec.path === "metadata/name"
            ? { ...remembered(resource), [side]: [...resource[side], idText(affix)] }
            : resource;
        return atSpec(noted, spec, false, add);
      }, before);
  });
}

/** Adds labels or annotations. */
export function addPairs(step: Step, pairs: Value | undefined, specs: readonly FieldSpec[]): void {
  if (!pairs || (pairs.kind === "object" && pairs.extent === "exact" && pairs.entries.size === 0)) return;
  const add = (old: Value): Value => {
    if (old.kind === "unknown") return old;
    if (pairs.kind !== "object" || pairs.extent === "open") return unknownAt(old.kind === "null" ? pairs : old);
    const map = old.kind === "null" ? copyWith(mapOf({}), { at: pairs.at }) : old;
    if (map.kind !== "object")
      throw new BuildFailure("labels and annotations must be a map", old.at, 'write them as "key: value"');
    const added = [...pairs.entries].map(([key, value]): [string, Value] => [
      key,
      value.kind === "null" ? standingAt(value, string("")) : value,
    ]);
    return rebuiltMap(map, new Map([...map.entries, ...added]));
  };
  changeEach(step, (resource) => atSpecs(resource, specs, true, add));
}

export function setReplicas(step: Step, entry: Value, specs: readonly FieldSpec[]): void {
  const name = neededText(child(entry, "name"));
  const count = child(entry, "count") ?? standingAt(entry, { kind: "number", value: 0 });
  let isFound = false;
  changeEach(step, (resource) => {
    const fitting = specs.filter((spec) => isOfKind(resource.id, spec));
    if (fitting.length === 0) return resource;
    const names = allIdsOf(resource).map((id) => id.name);
    if (!names.some(isKnownText)) throw new BuildGap("unknown-build", "the name of a workload is not known", entry.at);
    if (!names.includes(name)) return resource;
    isFound = true;
    return atSpecs(resource, fitting, true, () => count);
  });
  if (!isFound && step.state.gaps.length === 0)
    throw new BuildFailure(
      `there is no workload "${name}" to set the replicas of`,
      child(entry, "name")?.at ?? entry.at,
      "correct the name, or remove the entry",
    );
}

/** The name, tag and digest. A colon before the first slash belongs to the host. */
export function splitImage(image: string): [name: string, tag: string, digest: string] {
  const [, name = "", tag = "", digest = ""] = /^((?:[^/]+\/)?[^:@]*)(?::([^@]*))?(?:@(.*))?$/s.exec(image) ?? [];
  return [name, tag, digest];
}

function changedImage(old: Value, entry: Value): Value {
  if (old.kind === "unknown") return unknownAt(old);
  if (old.kind !== "string") return old;
  const wanted = neededText(child(entry, "name"));
  const isPlain = /^[\w/:-]*$/.test(wanted);
  if (isPlain && !old.value.startsWith(wanted)) return old;
  const isMeant = matchesPattern(`^${wanted}(:[a-zA-Z0-9_.{}-]*)?(@sha256:[a-zA-Z0-9_.{}-]*)?$`, old.value);
  if (isMeant === undefined)
    throw new BuildFailure("the name of this image is no regular expression", entry.at, "correct the name");
  if (!isMeant) return old;
  const given = (field: string): Value | undefined => (isBlank(child(entry, field)) ? undefined : child(entry, field));
  const [name, tag, digest] = splitImage(old.value).map((part) => (part ? string(part) : undefined));
  const [newName, newTag, newDigest, suffix] = ["newName", "newTag", "digest", "tagSuffix"].map(given);
  const [ownTag, ownDigest] =
    (newTag ?? newDigest) ? [newTag, newDigest] : suffix ? [concatenate([tag ?? string(""), suffix])] : [tag, digest];
  const pieces = [
    newName ?? name ?? string(""),
    ...(ownTag ? [string(":"), ownTag] : []),
    ...(ownDigest ? [string("@"), ownDigest] : []),
  ];
  return copyWith(standingAt(old, concatenate(pieces)), { at: (newName ?? newTag ?? newDigest ?? suffix ?? old).at });
}

/** Kustomize looks in every list of containers, and then again at the configured fields. */
export function setImage(step: Step, entry: Value, specs: readonly FieldSpec[]): void {
  const change = (image: Value): Value => changedImage(image, entry);
  const inContainer = (container: Value): Value =>
    mapMembers(container, (member, name) => (name === "image" ? change(member) : member));
  const visit = (value: Value, name: string): Value => {
    const inner = mapMembers(value, visit);
    return (name === "containers" || name === "initContainers") && inner.kind === "list"
      ? mapMembers(inner, inContainer)
      : inner;
  };
  changeEach(step, (resource) =>
    resource.id.kind === "CustomResourceDefinition"
      ? resource
      : atSpecs(withValue(resource, visit(resource.value, "")), specs, false, change),
  );
}

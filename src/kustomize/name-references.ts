import { groupBy } from "../support/group-by.js";
import type { Value } from "../values/value.js";
import { changeEach, type Step } from "./accumulation.js";
import { BuildFailure } from "./errors.js";
import { atSpec, type FieldSpec } from "./field-specs.js";
import { child, entriesAt, standingAt, itemsAt, mapMembers, textAt, withChild } from "./nodes.js";
import { describeId, firstIdOf, idText, isOfKind, type Kind, NO_NAMESPACE, type Resource } from "./resource.js";

function endAlike(a: readonly string[], b: readonly string[]): boolean {
  const length = Math.min(a.length, b.length);
  return length === 0 ? a.length === b.length : a.slice(-length).join() === b.slice(-length).join();
}

function hasSameAffixes(a: Resource, b: Resource, mayLack: boolean): boolean {
  return (["prefixes", "suffixes"] as const).every(
    (side) => (mayLack && (a[side].length === 0 || b[side].length === 0)) || endAlike(a[side], b[side]),
  );
}

function isInReach(referrer: Resource, { id, value }: Resource): boolean {
  const { namespace, kind } = referrer.id;
  if (namespace === NO_NAMESPACE || id.namespace === NO_NAMESPACE || id.namespace === namespace) return true;
  const isBound = (subject: Value): boolean =>
    textAt(subject, "kind") === "ServiceAccount" &&
    textAt(subject, "namespace") === textAt(value, "metadata", "namespace");
  return kind === "RoleBinding" && id.kind === "ServiceAccount" && itemsAt(referrer.value, "subjects").some(isBound);
}

/** Finds the objects that fields mean by the names that they once had. */
class Renamed {
  private readonly byFormerName = new Map<string, Set<Resource>>();

  constructor(private readonly resources: readonly Resource[]) {
    for (const resource of resources)
      for (const { name } of resource.formerIds)
        this.byFormerName.set(name, (this.byFormerName.get(name) ?? new Set<Resource>()).add(resource));
  }

  get isEmpty(): boolean {
    return this.byFormerName.size === 0;
  }

  /** A name, a map with a name and perhaps a namespace, or a list of either. */
  updated(field: Value, referrer: Resource, kinds: readonly Kind[]): Value {
    if (field.kind === "list") return mapMembers(field, (item) => this.updated(item, referrer, kinds));
    const name = field.kind === "object" ? child(field, "name") : field;
    const namespace = field.kind === "object" ? child(field, "namespace") : undefined;
    const meant = name && name.kind !== "null" && this.meant(name, namespace, referrer, kinds, field.kind === "object");
    if (!meant) return field;
    const own = (part: string, old: Value | undefined): Value | undefined => {
      const now = child(meant.value, "metadata", part);
      return !now || (old && idText(old) === idText(now)) ? old : old ? standingAt(old, now) : now;
    };
    if (field.kind !== "object") return own("name", field) ?? field;
    return withChild(withChild(field, ["name"], own("name", name)), ["namespace"], own("namespace", namespace));
  }

  private meant(
    name: Value,
    namespace: Value | undefined,
    referrer: Resource,
    kinds: readonly Kind[],
    setsNamespace: boolean,
  ): Resource | undefined {
    let found = [...(this.byFormerName.get(idText(name)) ?? [])].filter(
      (one) => kinds.every((kind) => one.formerIds.some((id) => isOfKind(id, kind))) && isInReach(referrer, one),
    );
    if (namespace && found.length > 0) {
      const wanted = idText(namespace);
      const wasThere = (one: Resource): boolean => firstIdOf(one).namespace === wanted;
      const goesByFirst = this.resources.some((one) => wasThere(one) && isInReach(referrer, one));
      found = found.filter((one) => (goesByFirst ? wasThere(one) : one.id.namespace === wanted));
    }
    for (const mayLack of [true, false])
      if (found.length > 1) found = found.filter((one) => hasSameAffixes(one, referrer, mayLack));
    const [first] = found;
    if (found.every(({ id }) => id.name === first?.id.name && (!setsNamespace || id.namespace === first.id.namespace)))
      return first;
    throw new BuildFailure(
      `this name in ${describeId(referrer.id)} may mean several objects`,
      name.at,
      "give them different names in their bases",
    );
  }
}

/** A binding says itself which kind of role it means. */
function kindsFor(target: Kind, { path }: FieldSpec, { value }: Resource): Kind[] {
  const [group, kind] = [textAt(value, "roleRef", "apiGroup"), textAt(value, "roleRef", "kind")];
  return path.endsWith("roleRef/name") && group !== undefined && kind
    ? [target, { group, kind, version: "" }]
    : [target];
}

/** Makes each field that names an object follow that object's new name. */
export function followRenames(step: Step): void {
  for (const { id, value } of step.state.resources) {
    const subjects = id.kind === "RoleBinding" ? itemsAt(value, "subjects") : [];
    const namespaces = subjects
      .filter((one) => textAt(one, "kind") === "ServiceAccount")
      .flatMap((one) => entriesAt(one));
    const [, blank] = namespaces.find(([key, { kind }]) => key === "namespace" && kind === "null") ?? [];
    if (blank)
      throw new BuildFailure("the namespace of this subject is blank", blank.at, "fill it in, or remove the key");
  }
  const renamed = new Renamed(step.state.resources);
  if (renamed.isEmpty) return;
  const all = step.state.configuration.nameReference.flatMap(({ target, referrers }) =>
    referrers.map((spec) => ({ target, spec })),
  );
  const byKind = groupBy(all, ({ spec }) => spec.kind);
  changeEach(step, (referrer) =>
    [...(byKind.get(referrer.id.kind) ?? []), ...(byKind.get("") ?? [])].reduce(
      (resource, { target, spec }) =>
        atSpec(resource, spec, false, (field) => renamed.updated(field, referrer, kindsFor(target, spec, referrer))),
      referrer,
    ),
  );
}

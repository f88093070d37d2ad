import type { Field } from "../kubernetes/model/field.js";
import { neededItems } from "../kustomize/errors.js";
import { child, entriesAt, itemsAt, textAt, withChild } from "../kustomize/nodes.js";
import { list, type ObjectValue, type Value } from "../values/value.js";

// Argo CD and Flux write their own settings into the kustomization file, and then build that.

export function withSettings(kustomization: ObjectValue, settings: Readonly<Record<string, Field>>): ObjectValue {
  return Object.entries(settings).reduce(
    (reached, [name, field]) => (field.isEmpty ? reached : withChild(reached, [name], field.value)),
    kustomization,
  );
}

export function withAdded(kustomization: ObjectValue, name: string, items: readonly Value[]): ObjectValue {
  return items.length === 0
    ? kustomization
    : withChild(kustomization, [name], list([...itemsAt(kustomization, name), ...items]));
}

/** Each entry is merged into the one of its name, or added. A new tag ends an old digest, and the other way round. */
export function withNamedEntries(kustomization: ObjectValue, name: string, entries: readonly Value[]): ObjectValue {
  return entries.reduce<ObjectValue>((reached, entry) => {
    const items = neededItems(child(reached, name));
    const index = items.findIndex((item) => textAt(item, "name") === textAt(entry, "name"));
    const old = items[index];
    if (!old) return withAdded(reached, name, [entry]);
    const hasVersion = child(entry, "newTag") ?? child(entry, "digest");
    const kept = hasVersion ? withChild(withChild(old, ["newTag"], undefined), ["digest"], undefined) : old;
    const merged = entriesAt(entry).reduce((item, [key, value]) => withChild(item, [key], value), kept);
    return withChild(reached, [name], list(items.with(index, merged)));
  }, kustomization);
}

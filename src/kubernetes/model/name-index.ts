import { groupBy } from "../../support/group-by.js";
import type { Field } from "./field.js";

export interface Named {
  readonly name: Field;
  readonly namespace: Field;
}

/** The groups that may have a text. Those whose own is not known are under `undefined`. */
function groupsFor<T>(groups: ReadonlyMap<string | undefined, T>, { text }: Field): T[] {
  if (text === undefined) return [...groups.values()];
  return [groups.get(text), groups.get(undefined)].filter((group) => group !== undefined);
}

/** Tells whether any of many things may have a name and namespace, without comparing those that are known to differ. */
export class NameIndex {
  private readonly byName = new Map<string | undefined, Map<string | undefined, Named[]>>();

  constructor(all: readonly Named[]) {
    for (const [text, alike] of groupBy(all, ({ name }) => name.text))
      this.byName.set(
        text,
        groupBy(alike, ({ namespace }) => namespace.text),
      );
  }

  mayHave({ name, namespace }: Named): boolean {
    const mayBe = (one: Named): boolean =>
      one.name.compare(name) !== "different" && one.namespace.compare(namespace) !== "different";
    return groupsFor(this.byName, name).some((alike) => groupsFor(alike, namespace).some((group) => group.some(mayBe)));
  }
}

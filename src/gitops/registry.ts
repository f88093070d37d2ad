import type { Field } from "../kubernetes/model/field.js";
import type { KubeObject } from "../kubernetes/model/object.js";
import { compare } from "../values/compare.js";
import { copyWith } from "../values/copy.js";
import { marked, SENSITIVE } from "../values/marks.js";
import { string, type Value } from "../values/value.js";
import { type Scope, withBindings } from "./scope.js";

/** The objects that a controller can look up while it deploys: sources, ConfigMaps and Secrets. */
export class Registry {
  private readonly byName = new Map<string, KubeObject[]>();

  add(object: KubeObject): void {
    for (const name of ["*", object.name.text ?? ""]) {
      const key = `${object.world}\n${object.qualifiedKind}\n${name}`;
      if (!this.byName.get(key)?.push(object)) this.byName.set(key, [object]);
    }
  }

  all({ visible }: Scope, kind: string, name = "*"): KubeObject[] {
    return visible.flatMap((world) => this.byName.get(`${world}\n${kind}\n${name}`) ?? []);
  }

  /** Those that certainly have this name, and may be in this namespace. */
  named(scope: Scope, kind: string, name: Field, namespace: Field): KubeObject[] {
    const candidates = [...(name.text ? this.all(scope, kind, name.text) : []), ...this.all(scope, kind, "")];
    return candidates.filter(
      (object) =>
        compare(withBindings(object.name.value, scope), name.value) === "same" &&
        (object.namespace.isAbsent || namespace.isAbsent || object.namespace.compare(namespace) !== "different"),
    );
  }
}

export interface Data {
  readonly entries: ReadonlyMap<string, Value>;
  readonly isComplete: boolean;
}

function decoded(value: Value): Value {
  const [plain] = value.call?.name === "base64encode" ? value.call.args : [];
  if (plain) return marked(plain, SENSITIVE);
  const { at, key, when, marks } = value;
  const text: Value =
    value.kind === "string" ? string(Buffer.from(value.value, "base64").toString()) : { kind: "unknown" };
  return copyWith(text, { at, key, when, marks });
}

/** What a ConfigMap or Secret holds, as plain texts. */
export function dataOf(holder: KubeObject, scope: Scope): Data {
  const maps = ["data", "stringData"].map((name) => holder.get(name));
  const entries = maps.flatMap((map) =>
    map.entries().map(([key, { value, marks }]): [string, Value] => {
      const text = marked(withBindings(value, scope), marks);
      return [key, holder.kind === "Secret" && map.name === "data" ? decoded(text) : text];
    }),
  );
  const isFilledByOthers = entries.length === 0 || holder.leavesToOthers("data") || holder.origin.sendsWriteOnlyData();
  return { entries: new Map(entries), isComplete: maps.every(({ isComplete }) => isComplete) && !isFilledByOthers };
}

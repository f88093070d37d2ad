import type { ObjectValue, Value } from "./value.js";

type Entries = ObjectValue["entries"];

/** Gives the members, or nothing if they cannot be decoded. */
const decoders = new WeakMap<Entries, () => Entries | undefined>();

/** A map that is decoded when a member is first asked for. If that fails, it has none. */
export function deferredObject(decode: () => Value): ObjectValue {
  let value: Value | undefined;
  const decoded = (): Entries | undefined => ((value ??= decode()).kind === "object" ? value.entries : undefined);
  const entries = new Proxy(new Map<string, Value>(), {
    get(empty, name) {
      const all = decoded() ?? empty;
      const member: unknown = Reflect.get(all, name);
      return typeof member === "function" ? (member.bind(all) as unknown) : member;
    },
  });
  decoders.set(entries, decoded);
  return { kind: "object", flavor: "object", entries, extent: "exact", size: 1, depth: 1 };
}

export function isDeferred(value: Value): boolean {
  return value.kind === "object" && decoders.has(value.entries);
}

/** It was deferred, and is empty only because it cannot be decoded. */
export function isUndecodable({ entries }: ObjectValue): boolean {
  const decoded = decoders.get(entries);
  return decoded !== undefined && decoded() === undefined;
}

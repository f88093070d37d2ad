import type { IPv4, IPv6 } from "ipaddr.js";
import { fail, notKnown, spend } from "./evaluation.js";

/** Its items are worked out when they are read, so that one which is not known spoils only what reads it. */
export interface CelList {
  readonly type: "list";
  readonly size: number;
  at(index: number): CelValue;
}

export interface CelMap {
  readonly type: "map";
  get(key: CelValue): CelValue | undefined;
  has(key: CelValue): boolean;
  keys(): readonly CelValue[];
}

interface Boxed<Name, Content> {
  readonly type: Name;
  readonly value: Content;
}

interface Optional {
  readonly type: "optional";
  readonly value: CelValue | undefined;
}

export interface Url {
  readonly scheme: string;
  readonly user: string;
  readonly host: string;
  /** As it is written, with its escapes. */
  readonly path: string;
  readonly query: string;
  readonly fragment: string;
}

/** The values of each of CEL's types, and of those that Kubernetes adds. */
export interface CelTypes {
  null_type: null;
  bool: boolean;
  int: bigint;
  double: number;
  string: string;
  bytes: Uint8Array;
  list: CelList;
  map: CelMap;
  uint: Boxed<"uint", bigint>;
  /** In nanoseconds. */
  duration: Boxed<"duration", bigint>;
  /** In nanoseconds since 1970. */
  timestamp: Boxed<"timestamp", bigint>;
  type: Boxed<"type", string>;
  optional: Optional;
  /** In billionths. Whether it counts as an integer depends on how it was written: `1000m` does not. */
  quantity: Boxed<"quantity", bigint> & { readonly isInteger: boolean };
  url: Boxed<"url", Url>;
  ip: Boxed<"ip", IPv4 | IPv6>;
  cidr: Boxed<"cidr", IPv4 | IPv6> & { readonly prefix: number };
  semver: Boxed<"semver", string>;
  format: Boxed<"format", string>;
  /** Not known before the apply. For a text with unknown parts: the known pieces before, between and after them. */
  unknown: Boxed<"unknown", readonly string[] | undefined>;
}

export type TypeName = keyof CelTypes;
export type CelValue = CelTypes[TypeName];

export const UNKNOWN: CelTypes["unknown"] = { type: "unknown", value: undefined };

export function typeOf(value: CelValue): TypeName {
  switch (typeof value) {
    case "boolean":
      return "bool";
    case "bigint":
      return "int";
    case "number":
      return "double";
    case "string":
      return "string";
    default:
      return value === null ? "null_type" : value instanceof Uint8Array ? "bytes" : value.type;
  }
}

export function is<Name extends TypeName>(value: CelValue, name: Name): value is CelTypes[Name] {
  return typeOf(value) === name;
}

export function known(value: CelValue): CelValue {
  return is(value, "unknown") ? notKnown() : value;
}

export function int(value: bigint): bigint {
  return BigInt.asIntN(64, value) === value ? value : fail("an integer overflows");
}

export function uint(value: bigint): CelTypes["uint"] {
  return BigInt.asUintN(64, value) === value ? { type: "uint", value } : fail("an unsigned integer overflows");
}

export function optional(value: CelValue | undefined): CelTypes["optional"] {
  return { type: "optional", value };
}

/** The amount of an int, a uint or a double. */
export function amountIn(value: CelValue): bigint | number | undefined {
  return typeof value === "bigint" || typeof value === "number" ? value : is(value, "uint") ? value.value : undefined;
}

export function listOf(items: readonly CelValue[]): CelList {
  spend(items.length / 10);
  return { type: "list", size: items.length, at: (index) => items[index] ?? null };
}

export function itemsOf(list: CelList): CelValue[] {
  spend(list.size);
  return Array.from({ length: list.size }, (_, index) => list.at(index));
}

/** Equal numbers are one key, whatever their types. */
function identityOfKey(key: CelValue): string {
  const amount = amountIn(known(key));
  return amount === undefined ? `${typeOf(key)} ${String(key)}` : String(amount);
}

export function mapOf(entries: readonly (readonly [CelValue, CelValue])[]): CelMap {
  const members = new Map(entries.map((entry) => [identityOfKey(entry[0]), entry]));
  return {
    type: "map",
    get: (key) => members.get(identityOfKey(key))?.[1],
    has: (key) => members.has(identityOfKey(key)),
    keys: () => [...members.values()].map(([key]) => key),
  };
}

/** A map with text keys whose members are worked out when they are read. */
export function lazyMap(get: (key: string) => CelValue | undefined, keys: () => string[] = notKnown): CelMap {
  const member = (key: CelValue): CelValue | undefined =>
    typeof known(key) === "string" ? get(String(key)) : undefined;
  return { type: "map", get: member, has: (key) => member(key) !== undefined, keys };
}

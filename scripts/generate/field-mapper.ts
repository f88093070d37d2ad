import type { Conversion, Field, ScalarType } from "../../src/kubernetes/typed/schema.js";
import { EXCEPTIONS, NEVER_SENT, PROVIDER_ONLY } from "./exceptions.js";
import { Interner } from "./interner.js";
import { type Definition, definitionName } from "./openapi.js";
import { type Block, type Member, membersOf } from "./provider-schema.js";

/** Where a block lands: the names of API definitions, several when the provider chooses between versions. */
type Target = readonly string[];

export function withoutCase(name: string): string {
  return name.replaceAll("_", "").toLowerCase();
}

function apiNameFor(name: string, candidates: readonly string[]): string | undefined {
  const plain = withoutCase(name);
  return [plain, `${plain}s`, `${plain}es`, plain.replace(/y$/, "ies")]
    .map((spelling) => candidates.find((candidate) => withoutCase(candidate) === spelling))
    .find(Boolean);
}

function conversionTo({ type, format }: Definition): Conversion | undefined {
  if (format === "int-or-string") return format;
  if (format === "byte") return "base64";
  const scalars: Record<string, ScalarType> = { string: "string", integer: "number", boolean: "bool" };
  return scalars[type ?? ""];
}

/** What a plan gave for one member of a block. */
function plannedMember(planned: unknown, name: string): unknown {
  const body: unknown = Array.isArray(planned) ? planned[0] : planned;
  return typeof body === "object" && body !== null ? (body as Record<string, unknown>)[name] : undefined;
}

function asDefault(planned: unknown): Field["default"] {
  if (typeof planned === "string") return planned || undefined;
  return typeof planned === "number" || typeof planned === "boolean" ? planned : undefined;
}

/** Matches the provider's blocks with the API's definitions, and collects what does not match. */
export class FieldMapper {
  readonly blocks = new Interner<Record<string, Field<number>>>();
  readonly unplaced = new Set<string>();

  constructor(private readonly definitions: Readonly<Record<string, Definition>>) {}

  /** Gives the index of the mapped block. With no target, nothing in it is sent. */
  map(block: Block, target: Target, planned: unknown): number {
    const fields: Record<string, Field<number>> = {};
    for (const [name, member] of membersOf(block)) {
      if (member.configurable) fields[name] = this.field(name, member, target, plannedMember(planned, name));
    }
    // The provider sends projections in this order, and `metadata` reads best at the top.
    const first = ["metadata", ...("service_account_token" in fields ? ["secret", "config_map"] : [])];
    const order = [...first.filter((name) => name in fields), ...Object.keys(fields)];
    return this.blocks.indexOf(
      Object.fromEntries(order.flatMap((name) => (fields[name] ? [[name, fields[name]]] : []))),
    );
  }

  private resolved(definition: Definition): Definition {
    return (definition.$ref && this.definitions[definitionName(definition.$ref)]) || definition;
  }

  private field(name: string, member: Member, target: Target, planned: unknown): Field<number> {
    const [version, definition] = target[0]?.split(".").slice(-2) ?? [];
    const label = `${definition}.${name}`;
    const exception = EXCEPTIONS[label] ?? {};
    const nested = (inner: Target): number | undefined => member.block && this.map(member.block, inner, planned);
    const own: Field<number> = {
      type: member.type,
      collection: member.collection,
      default: asDefault(planned),
      computed: member.computed || undefined,
      sensitive: member.sensitive || undefined,
    };
    if (NEVER_SENT.has(`${version}.${label}`)) return { ...own, fields: nested([]) };
    if (exception.layout === "inline") return { ...own, ...exception, fields: nested(target) };

    const owners = target.map((owner) => this.definitions[owner]?.properties ?? {});
    const api = exception.api ?? apiNameFor(name, owners.flatMap(Object.keys));
    const properties = owners.flatMap((owner) => owner[api ?? ""] ?? []);
    const [property] = properties;
    if (!property) {
      if (target.length > 0 && !PROVIDER_ONLY.test(name)) this.unplaced.add(label);
      return { ...own, fields: nested([]) };
    }

    if (member.block) {
      const inner = properties.flatMap((each) => (each.items ?? each).$ref ?? []).map(definitionName);
      if (inner.length === 0) this.unplaced.add(`${label}: a block, where the API has none`);
      const layout = property.type === "array" ? undefined : "single";
      return { api, ...own, layout, ...exception, fields: nested(inner) };
    }
    const element = property.items ?? property.additionalProperties;
    const conversion = exception.conversion ?? conversionTo(this.resolved(element ?? property));
    if (!conversion || !element !== !member.collection) this.unplaced.add(`${label}: the types differ`);
    return { api, ...own, ...exception, conversion: conversion === member.type ? undefined : conversion };
  }
}

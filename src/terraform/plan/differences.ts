import type { Block } from "../../hcl/ast.js";
import type { Module } from "../load/module.js";
import { at, isObject, itemsOf, type Json, type JsonObject } from "./plan-file.js";

/** The literal arguments of a block that the plan has with another value. No value is named, as it may be a secret. */
function otherLiterals(address: string, { attributes }: Block, planned: Json | undefined): string[] {
  return attributes.flatMap(({ name, expression }) => {
    const value = name === "source" && address.startsWith("module.") ? at(planned, name) : constantOf(planned, name);
    const isComparable =
      expression.kind === "literal" && expression.value !== null && typeof value === typeof expression.value;
    return isComparable && value !== expression.value ? `${address} has another ${name} in the plan` : [];
  });
}

function constantOf(planned: Json | undefined, name: string): Json | undefined {
  return at(at(at(planned, "expressions"), name), "constant_value");
}

function entriesOf(prefix: string, json: Json | undefined): [string, Json | undefined][] {
  return Object.entries(isObject(json) ? json : {}).map(([name, value]) => [`${prefix}.${name}`, value]);
}

/** How a module differs from the root module that a plan was made from: in its blocks, and in their literal arguments. */
export function differences(module: Module, code: JsonObject): { found: string[]; shared: number } {
  const planned = new Map([
    ...itemsOf(code.resources)
      .filter((resource) => at(resource, "mode") === "managed" || at(resource, "mode") === "data")
      .map((resource): [string, Json] => [String(at(resource, "address")), resource]),
    ...entriesOf("module", code.module_calls),
    ...entriesOf("var", code.variables),
  ]);
  const own = new Map([
    ...module.resources.flatMap(({ mode, address, block }) =>
      mode === "ephemeral" ? [] : [[address, block] as const],
    ),
    ...[...module.calls].map(([name, { block }]) => [`module.${name}`, block] as const),
    ...[...module.variables].map(([name, block]) => [`var.${name}`, block] as const),
  ]);
  // A file that could not be read may declare the rest.
  const onlyPlanned = module.isWhole ? [...planned.keys()].filter((address) => !own.has(address)) : [];
  const shared = [...own.keys()].filter((address) => planned.has(address)).length;
  const found = [
    ...onlyPlanned.map((address) => `${address} is only in the plan`),
    ...[...own].flatMap(([address, block]) =>
      planned.has(address) ? otherLiterals(address, block, planned.get(address)) : `${address} is not in the plan`,
    ),
  ];
  return { found: shared === 0 && found.length === 0 ? ["it has none of the plan's blocks"] : found, shared };
}

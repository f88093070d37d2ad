import { contains, expressionAt, lineAround, type Report, textOf } from "../api.js";
import { replaceExpression } from "../shared/field-edits.js";
import type { Member, NamespaceOrder } from "./namespace-order.js";

/** The parts of a report that say how to put a member after its namespace, without ever making a cycle. */
export function namespaceAdvice(
  member: Member,
  { creator, name, order, reference, isCertain }: NamespaceOrder,
): Omit<Report, "message"> {
  const { namespace, instance } = member;
  const { address } = creator.instance.resource;
  const isBeside = creator.instance.module === instance.module;
  const common = {
    at: isBeside ? namespace.inPlace : namespace,
    related: [{ at: isBeside ? name.inPlace : name, label: "the namespace is created here" }],
    mistake: { name: address, of: "many places" as const },
    isCertain,
  };
  if (order === "reversed") {
    return {
      ...common,
      help: `${address} waits for ${instance.resource.address}, so a reference would make a cycle: remove that dependency first`,
    };
  }
  if (creator.instance.resource === instance.resource && isBeside) {
    return {
      ...common,
      help: "instances of one block cannot wait for each other: create the namespace in a resource of its own",
    };
  }
  if (reference === undefined) {
    const help = isBeside
      ? `add depends_on = [${address}]`
      : `take the name from ${creator.instance.address}, through a module output or input`;
    return { ...common, help };
  }
  const { range } = namespace;
  if (!contains(instance.resource.block, range)) {
    return {
      ...common,
      help: `set the namespace from ${reference} in ${instance.resource.address}, as a template variable or with merge()`,
    };
  }
  // If either name comes from a variable or an instance key, they may differ in another environment.
  const safe = !namespace.value.from && !name.value.from && name.text !== undefined && !creator.instance.placement.key;
  const fix = { title: `Refer to ${address}`, safe };
  if (expressionAt(range))
    return { ...common, help: `write namespace = ${reference}`, fix: replaceExpression(namespace, reference, fix) };
  const text = `"\${${reference}}"`;
  const isPlainLine = /^\s*namespace: *(["']?)[\w-]+\1\s*(#.*)?$/.test(textOf(lineAround(range.file, range.start)));
  return {
    ...common,
    help: `write namespace: ${text}`,
    fix: isPlainLine ? { ...fix, edits: [{ range, text }] } : undefined,
  };
}

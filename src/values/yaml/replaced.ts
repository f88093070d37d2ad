import { concatenate } from "../concatenate.js";
import { inPlaceOf } from "../convert.js";
import { copyWith } from "../copy.js";
import { marked } from "../marks.js";
import { string, type Value } from "../value.js";

/** No punctuation, number, word or escape of JSON starts like this, so it can match only inside a string. */
const PLACEHOLDER = /^(?:[$%@_A-DF-Z]|E[A-Z]|\{\{)[\w$%@{}()./: -]*$/;
const NEEDS_ESCAPE = /["\\\p{Cc}]/u;

/** What `replace(jsonencode(value), search, replacement)` decodes to. Nothing where the call may change more than strings. */
export function withPlaceholderReplaced(value: Value, search?: Value, replacement?: Value): Value | undefined {
  if (search?.kind !== "string" || !PLACEHOLDER.test(search.value) || !replacement) return undefined;
  if (replacement.kind === "string" ? NEEDS_ESCAPE.test(replacement.value) : replacement.kind !== "unknown")
    return undefined;
  const isInKey = (node: Value): boolean =>
    node.kind === "list"
      ? node.items.some(isInKey)
      : node.kind === "object" &&
        [...node.entries].some(([key, member]) => key.includes(search.value) || isInKey(member));
  const visit = (node: Value): Value => {
    if (node.kind === "list") return copyWith(node, { items: node.items.map(visit) });
    if (node.kind === "object")
      return copyWith(node, { entries: new Map([...node.entries].map(([key, member]) => [key, visit(member)])) });
    // What is not known may hold the placeholder.
    if (node.kind === "unknown")
      return marked(inPlaceOf<Value>(copyWith(node, { call: undefined }), { kind: "unknown" }), replacement.marks);
    if (node.kind !== "string" || !node.value.includes(search.value)) return node;
    const parts = node.value
      .split(search.value)
      .flatMap((piece, index) => [...(index > 0 ? [replacement] : []), string(piece)]);
    return copyWith(marked(inPlaceOf(node, concatenate(parts)), replacement.marks), { call: undefined });
  };
  return isInKey(value) ? undefined : visit(value);
}

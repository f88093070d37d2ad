import { distance } from "fastest-levenshtein";
import { slipOf } from "../../support/nearest.js";
import type { Path, SchemaFault } from "./check.js";
import type { Schema } from "./schema.js";

// A cluster may be newer than our data. What the data lacks is then a mistake only where something else speaks for that.

/** The types that every kind shares, and to which no feature adds a field. */
const SETTLED_TYPES = /^(ObjectMeta|LabelSelector|LabelSelectorRequirement)$/;
/** One value of each enumeration that has not grown in years, and that users often get wrong. */
const SETTLED_VALUES: readonly string[] = [
  "SCTP",
  "IfNotPresent",
  "OnFailure",
  "ExternalName",
  "ImplementationSpecific",
];
/** How many levels too high a field may stand and still be taken for a slip of the indentation. */
const DEEPEST_SLIP = 3;
const LONG_NAME = 11;

/** The known name that differs by a slip, by a plural, or by two letters of many. */
function nearMissOf(name: string, known: readonly string[]): string | undefined {
  const word = name.toLowerCase();
  const isNear = (other: string): boolean =>
    `${other}s` === word || `${word}s` === other || (word.length >= LONG_NAME && distance(word, other) <= 2);
  return slipOf(name, known) ?? known.find((other) => other !== name && isNear(other.toLowerCase()));
}

/** Whether a value that an enumeration lacks may be one that a newer release adds. */
export function mayBeNewValue(text: string, allowed: readonly unknown[]): boolean {
  const words = allowed.map(String);
  const hasTheirForm = /^[A-Z][A-Za-z\d]*$/.test(text) || !words.every((word) => /^[A-Z][A-Za-z\d]*$/.test(word));
  return hasTheirForm && !words.some((word) => SETTLED_VALUES.includes(word)) && !nearMissOf(text, words);
}

/** The schemas of the objects on the way to a field, the outermost first. */
function holdersOf(root: Schema, path: Path): Schema[] {
  const holders = [root];
  for (const step of path.slice(0, -1)) {
    const last = holders.at(-1);
    const next = last?.members ?? last?.fields?.get(String(step));
    if (next) holders.push(next);
  }
  return holders.filter(({ fields }) => fields);
}

function hasFieldBelow(schema: Schema, name: string, depth: number): boolean {
  const { fields = new Map<string, Schema>() } = schema.members ?? schema;
  return fields.has(name) || (depth > 0 && [...fields.values()].some((inner) => hasFieldBelow(inner, name, depth - 1)));
}

/** It belongs further in or further out, or in the container's securityContext and not the pod's, or the other way. */
function isMisplaced(name: string, holders: readonly Schema[], holderName: unknown): boolean {
  const own = holders.at(-1);
  const pod = holders.findLast((holder) => holder.name === "PodSpec")?.fields;
  const contexts = [pod, pod?.get("containers")?.members?.fields].map((fields) => fields?.get("securityContext"));
  return (
    (own !== undefined && hasFieldBelow(own, name, DEEPEST_SLIP)) ||
    holders.some(({ fields }) => fields?.has(name)) ||
    (holderName === "securityContext" && contexts.some((context) => context?.fields?.has(name)))
  );
}

function mayBeNewField(root: Schema, path: Path, isSurelyNewer: boolean): boolean {
  const [name, holders] = [String(path.at(-1)), holdersOf(root, path)];
  const { name: type = "", fields } = holders.at(-1) ?? root;
  return (
    /^[a-z][A-Za-z\d]*$/.test(name) &&
    name !== "spec" &&
    !SETTLED_TYPES.test(type) &&
    !nearMissOf(name, [...(fields?.keys() ?? [])]) &&
    // Now and then a release gives a name a second place, as when pods got `resources`.
    (isSurelyNewer || !isMisplaced(name, holders, path.at(-2)))
  );
}

/** Whether a fault in an object of a built-in kind may be none in a release that is newer than its schema. */
export function mayBeNewer(fault: SchemaFault, root: Schema, isSurelyNewer = false): boolean {
  if (fault.kind === "unknown-field") return mayBeNewField(root, fault.path, isSurelyNewer);
  return (
    fault.kind === "not-in-enum" && fault.value.kind === "string" && mayBeNewValue(fault.value.value, fault.allowed)
  );
}

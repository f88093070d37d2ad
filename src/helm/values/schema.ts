import { LimitError, LIMITS } from "../../support/limits.js";
import { compilePattern } from "../../values/patterns.js";
import type { Value } from "../../values/value.js";
import { type Data, Dict, type Known, Unknown } from "../data/data.js";
import { checkDepth, plain, shapeOf } from "../data/inspect.js";
import { sourceOf } from "../data/trace.js";
import type { ActiveNode } from "./coalesce.js";
import { schemaOf } from "./schema-file.js";
import type { Step } from "./set-parser.js";

// A validator from a library answers yes or no. Over partly known values, the answer is often "not known".

/** A value that certainly breaks the chart's values.schema.json. */
export interface SchemaViolation {
  readonly path: readonly Step[];
  /** Goes after the value's name, and quotes nothing of the value. */
  readonly problem: string;
  /** The user's value, or the nearest of theirs around it. */
  readonly culprit: Value | undefined;
  /** It must be a string, and would be one in quotes. */
  readonly needsQuotes?: boolean;
  /** For a key that the schema does not allow: those that it does. */
  readonly allowedKeys?: readonly string[];
}

type Schema = Readonly<Record<string, unknown>>;

interface Verdict {
  readonly violations: SchemaViolation[];
  /** Something could not be told, so no violations does not mean valid. */
  isDoubtful: boolean;
}

interface Place {
  readonly path: readonly Step[];
  readonly culprit: Value | undefined;
}

const TYPE_WORDS = new Map([
  ["object", "a map"],
  ["array", "a list"],
  ["integer", "a whole number"],
  ["boolean", "true or false"],
  ["null", "null"],
]);
const NOT_EVALUATED =
  /^(format|multipleOf|uniqueItems|contains|propertyNames|dependen.*|unevaluated.*|prefixItems|\$dynamicRef)$/;
const BOUNDS: readonly (readonly [string, string, (size: number, bound: number) => boolean])[] = [
  ["minimum", "at least", (size, bound) => size >= bound],
  ["maximum", "at most", (size, bound) => size <= bound],
  ["exclusiveMinimum", "more than", (size, bound) => size > bound],
  ["exclusiveMaximum", "less than", (size, bound) => size < bound],
];

function isSchema(value: unknown): value is Schema {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function listIn(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

function hasType(data: Known, type: unknown): boolean {
  if (typeof data === "number" || typeof data === "bigint")
    return type === "number" || (type === "integer" && Number.isInteger(Number(data)));
  if (data === null || data === undefined) return type === "null";
  return type === (data instanceof Dict ? "object" : Array.isArray(data) ? "array" : typeof data);
}

class Validator {
  private steps = 0;

  constructor(private readonly root: unknown) {}

  check(schema: unknown, data: Data, outer: Place, depth = 0): Verdict {
    if (++this.steps > LIMITS.templateSteps)
      throw new LimitError("the number of steps in a values schema", LIMITS.templateSteps);
    const source = sourceOf(data);
    const place = source?.at ? { path: outer.path, culprit: source } : outer;
    const known = plain(data);
    const verdict: Verdict = { violations: [], isDoubtful: known instanceof Unknown };
    if (known instanceof Unknown) return verdict;
    const fail = (problem: string): number => verdict.violations.push({ ...place, problem });
    if (schema === false) fail("is not allowed");
    if (!isSchema(schema)) return verdict;
    const inner = (other: unknown, member = data, step?: Step): Verdict =>
      this.check(
        other,
        member,
        step === undefined ? place : { ...place, path: [...place.path, step] },
        checkDepth(depth + 1),
      );
    const add = ({ violations, isDoubtful }: Verdict): void => {
      verdict.violations.push(...violations);
      verdict.isDoubtful ||= isDoubtful;
    };
    // Drafts differ in whether the keywords beside a reference count.
    if (typeof schema.$ref === "string") {
      const target = this.resolve(schema.$ref);
      if (target !== undefined) add(inner(target));
      verdict.isDoubtful ||= target === undefined || Object.keys(schema).length > 1;
      return verdict;
    }
    verdict.isDoubtful = Object.keys(schema).some((keyword) => NOT_EVALUATED.test(keyword));
    const types = schema.type === undefined ? [] : [schema.type].flat();
    if (types.length > 0 && !types.some((type) => hasType(known, type))) {
      const wanted = types.map((type) => TYPE_WORDS.get(String(type)) ?? `a ${String(type)}`).join(" or ");
      const problem = `must be ${wanted}, and is ${known === null ? "null" : shapeOf(known)}`;
      const needsQuotes = types.every((type) => type === "string") && known !== undefined && typeof known !== "object";
      verdict.violations.push({ ...place, problem, needsQuotes });
      return verdict;
    }
    if (known instanceof Dict) this.checkMap(schema, known, place, verdict, (...args) => add(inner(...args)));
    else if (Array.isArray(known) && isSchema(schema.items) && !schema.prefixItems)
      for (const [index, item] of known.entries()) add(inner(schema.items, item, index));
    this.checkScalar(schema, known, verdict, fail);
    for (const other of listIn(schema.allOf)) add(inner(other));
    for (const choices of [schema.anyOf, schema.oneOf]) {
      const verdicts = listIn(choices).map((other) => inner(other));
      if (verdicts.length > 0) add(bestOf(verdicts, choices === schema.oneOf, place));
    }
    if (schema.not !== undefined) {
      const { violations, isDoubtful } = inner(schema.not);
      if (violations.length === 0 && !isDoubtful) fail("has a form that is not allowed");
      verdict.isDoubtful ||= violations.length === 0 && isDoubtful;
    }
    if (schema.if !== undefined) {
      const { violations, isDoubtful } = inner(schema.if);
      if (violations.length === 0 && isDoubtful) verdict.isDoubtful = true;
      else add(inner(violations.length === 0 ? schema.then : schema.else));
    }
    return verdict;
  }

  private resolve(reference: string): unknown {
    if (!/^#(\/|$)/.test(reference)) return undefined;
    const names = reference.split("/").slice(1);
    return names.reduce<unknown>(
      (schema, name) =>
        schema instanceof Object ? (schema as Schema)[name.replaceAll("~1", "/").replaceAll("~0", "~")] : undefined,
      this.root,
    );
  }

  private checkMap(
    schema: Schema,
    map: Dict,
    place: Place,
    verdict: Verdict,
    check: (schema: unknown, member: Data, key: string) => void,
  ): void {
    verdict.isDoubtful ||= !map.isExact;
    const properties = isSchema(schema.properties) ? schema.properties : {};
    const patterns = Object.entries(isSchema(schema.patternProperties) ? schema.patternProperties : {});
    for (const key of listIn(schema.required).map(String)) {
      if (map.certainlyHas(key) !== false) continue;
      const culprit = sourceOf(map.deleted?.get(key)) ?? place.culprit;
      verdict.violations.push({ path: [...place.path, key], culprit, problem: "must be set" });
    }
    for (const [key, member] of map) {
      if (!map.certainlyHas(key)) continue;
      const matching = patterns.filter(([pattern]) => matches(pattern, key) !== false).map(([, inner]) => inner);
      if (Object.hasOwn(properties, key)) matching.push(properties[key]);
      if (matching.length > 0 || schema.additionalProperties !== false) {
        for (const inner of matching.length > 0 ? matching : [schema.additionalProperties]) check(inner, member, key);
        continue;
      }
      const source = sourceOf(member);
      verdict.violations.push({
        path: [...place.path, key],
        culprit: source?.key ? { kind: "null", at: source.key, marks: source.marks } : place.culprit,
        problem: "is not a key that is allowed",
        allowedKeys: Object.keys(properties),
      });
    }
  }

  private checkScalar(schema: Schema, data: Known, verdict: Verdict, fail: (problem: string) => void): void {
    const scalar = typeof data === "bigint" ? Number(data) : (data ?? null);
    const allowed = "const" in schema ? [schema.const] : listIn(schema.enum);
    if (scalar instanceof Object && allowed.some((one) => one instanceof Object)) verdict.isDoubtful = true;
    else if (allowed.length > 0 && !allowed.includes(scalar))
      fail(`must be ${allowed.length > 1 ? "one of " : ""}${allowed.map((one) => JSON.stringify(one)).join(", ")}`);
    if (typeof scalar === "number") {
      for (const [keyword, words, holds] of BOUNDS) {
        const bound = schema[keyword];
        if (typeof bound === "number" && !holds(scalar, bound)) fail(`must be ${words} ${bound}`);
      }
    }
    if (typeof scalar === "string" && typeof schema.pattern === "string") {
      const isMatch = matches(schema.pattern, scalar);
      verdict.isDoubtful ||= isMatch === undefined;
      if (isMatch === false) fail(`must match ${schema.pattern}`);
    }
    const [size, keyword, unit] =
      typeof scalar === "string"
        ? [[...scalar].length, "Length", "characters"]
        : Array.isArray(scalar)
          ? [scalar.length, "Items", "items"]
          : scalar instanceof Dict && scalar.isExact
            ? [scalar.size, "Properties", "keys"]
            : [];
    if (size === undefined) return;
    const [least, most] = [schema[`min${keyword}`], schema[`max${keyword}`]];
    if (typeof least === "number" && size < least)
      fail(least === 1 ? "must not be empty" : `must have at least ${least} ${unit}`);
    if (typeof most === "number" && size > most) fail(`must have at most ${most} ${unit}`);
  }
}

function matches(pattern: string, text: string): boolean | undefined {
  const expression = compilePattern(pattern);
  return typeof expression === "string" ? undefined : expression.matcher(text).find();
}

/** The verdict of `anyOf` or `oneOf`. Where every form fails, the one that fails deepest was probably meant. */
function bestOf(verdicts: readonly Verdict[], onlyOne: boolean, place: Place): Verdict {
  const possible = verdicts.filter(({ violations }) => violations.length === 0);
  const certain = possible.filter(({ isDoubtful }) => !isDoubtful).length;
  if (onlyOne && certain > 1)
    return { violations: [{ ...place, problem: "fits more than one of its forms" }], isDoubtful: false };
  if (possible.length > 0) return { violations: [], isDoubtful: certain === 0 || (onlyOne && possible.length > 1) };
  const deeper = verdicts.filter(({ violations }) => violations.every(({ path }) => path.length > place.path.length));
  const [only] = deeper.length === 1 ? deeper : [];
  return only ?? { violations: [{ ...place, problem: "fits none of its forms" }], isDoubtful: false };
}

/** Holds each chart's values against its own schema. */
export function checkSchemas(node: ActiveNode, values: Dict, path: readonly Step[] = []): SchemaViolation[] {
  if (node.guard?.when.length) return [];
  const schema = schemaOf(node.chart);
  return [
    ...new Validator(schema).check(schema, values, { path, culprit: undefined }).violations,
    ...node.children.flatMap((child) => checkSchemas(child, values.get(child.name) as Dict, [...path, child.name])),
  ];
}

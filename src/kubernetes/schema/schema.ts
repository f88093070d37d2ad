import type { Range } from "../../files/source.js";
import type { Value } from "../../values/value.js";

export type ScalarKind = "string" | "integer" | "number" | "boolean" | "int-or-string" | "quantity";

/** What the API takes at one place in an object. */
export interface Schema {
  /** An `object` has named fields, and a `map` takes any key. */
  readonly type: ScalarKind | "list" | "map" | "object" | "any";
  /** For an object of a built-in kind: the API's name for its type, as `Container`. */
  readonly name?: string;
  readonly fields?: ReadonlyMap<string, Schema>;
  /** The items of a list, or the values of a map. */
  readonly members?: Schema;
  /** The server rejects an object without these. */
  readonly required?: readonly string[];
  /** The object keeps fields that the schema does not name. */
  readonly open?: boolean;
  readonly allowed?: readonly (string | number | boolean)[];
  /** What a CustomResourceDefinition asks beside the type. */
  readonly checks?: Checks;
  /** What the server fills in where the field is absent. */
  readonly default?: Value;
}

export interface ValidationRule {
  readonly rule: string;
  readonly message: string | undefined;
  /** With `optionalOldSelf`, `oldSelf` is an optional value. */
  readonly takesOptional?: boolean;
  readonly at: Range | undefined;
}

export const BOUNDS = [
  "minimum",
  "maximum",
  "multipleOf",
  "minLength",
  "maxLength",
  "minItems",
  "maxItems",
  "minProperties",
  "maxProperties",
] as const;

export interface Checks extends Partial<Record<(typeof BOUNDS)[number], number>> {
  readonly exclusiveMinimum: boolean;
  readonly exclusiveMaximum: boolean;
  readonly nullable: boolean;
  readonly pattern: string | undefined;
  readonly format: string | undefined;
  /** No two items of the list may agree in these fields. With none, no two may be equal. */
  readonly listKeys: readonly string[] | undefined;
  readonly oneOf: readonly Schema[];
  readonly anyOf: readonly Schema[];
  readonly allOf: readonly Schema[];
  readonly not: Schema | undefined;
  /** Its `x-kubernetes-validations`. */
  readonly rules: readonly ValidationRule[];
}

export const ANYTHING: Schema = { type: "any" };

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
}

export const ANYTHING: Schema = { type: "any" };

import type { Range } from "../../files/source.js";
import type { Marks, Value } from "../../values/value.js";

/** Something wrong in an expression, or in a file or text that it reads, which stops Terraform, a provider or Helm. */
export type InputFault = {
  readonly at: Range;
  /** What it rests on. */
  readonly marks?: Marks;
} & (
  | { readonly kind: "missing file"; readonly file: string; readonly written: Value }
  | { readonly kind: "not UTF-8"; readonly file: string }
  | { readonly kind: "bare word" | "list for for_each" }
  | { readonly kind: "invalid template"; readonly problem: string }
  | {
      readonly kind: "invalid YAML";
      readonly problem: string;
      /** Where the values are written that a template puts into the line. */
      readonly inserted?: readonly Range[];
    }
  | {
      readonly kind: "missing template variable";
      readonly name: string;
      readonly given: readonly string[];
      readonly call: Range;
    }
);

/** A fault that no `try`, `can` or unknown condition stands in front of. */
export type CertainFault = InputFault & {
  /** The argument, local or output whose value runs into it. */
  readonly usedAt: Range;
};

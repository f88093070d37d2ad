import { notKnown, unavailable } from "../evaluation.js";
import { type CelTypes, type CelValue, is, type TypeName, typeOf } from "../values.js";

/** `dyn` takes any known value, and `any` an unknown one too. */
type Parameter = TypeName | "dyn" | "any";
type Arguments<Names extends readonly Parameter[]> = {
  -readonly [Index in keyof Names]: Names[Index] extends TypeName ? CelTypes[Names[Index]] : CelValue;
} & unknown[];

export interface Overload {
  /** `size` for a function, and `.size` for a method, whose first parameter is its receiver. */
  readonly name: string;
  readonly parameters: readonly Parameter[];
  readonly run: (args: readonly CelValue[]) => CelValue;
}

export function overload<const Names extends readonly Parameter[]>(
  name: string,
  parameters: Names,
  run: (...args: Arguments<Names>) => CelValue,
): Overload {
  return { name, parameters, run: (args) => Reflect.apply(run, undefined, args) as CelValue };
}

export function takes({ parameters }: Overload, args: readonly CelValue[]): boolean {
  const fits = (value: CelValue, index: number): boolean => {
    const [wanted, given] = [parameters[index], typeOf(value)];
    return wanted === given || wanted === "any" || (wanted === "dyn" && given !== "unknown");
  };
  return parameters.length === args.length && args.every(fits);
}

/** Not taken for an error of the server: a newer one may have the overload, or the provider may convert a value. */
export function noOverload(name: string, args: readonly CelValue[]): never {
  if (args.some((value) => is(value, "unknown"))) notKnown();
  return unavailable(
    `it uses "${name.replace(/^\./, "")}" on (${args.map(typeOf).join(", ")}), which CEL does not define`,
    "convert the values, as with string() or int(), or test their type() first",
  );
}

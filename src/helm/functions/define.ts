import {
  type Data,
  Dict,
  type Known,
  MAP_OF_STRINGS,
  type Method,
  TemplateFailure,
  Text,
  Unknown,
} from "../data/data.js";
import { isWhollyKnown, plain, wrongShape } from "../data/inspect.js";
import { hole } from "../data/text.js";
import { traced, traceOf, unknownFrom } from "../data/trace.js";

/** What a function can ask of the template that calls it. */
export interface Call {
  /** How many unknown conditions the call stands under. */
  readonly uncertainty: number;
  /** Each hash that was worked out, with the text that it is of. */
  readonly hashes: Map<string, string>;
  include(name: string, dot: Data): Data;
  tpl(text: string | Text, dot: Data): Data;
  /** Counts work against the limit on steps. */
  spend(steps: number): void;
}

export type Builtin = (args: readonly Data[], call: Call) => Data;
export type Family = Readonly<Record<string, Builtin>>;

/** The letters of a signature. If an argument is not known as far as its letter needs, the result is unknown. */
interface Letters {
  s: string;
  /** A string that keeps its pieces, and may have holes. */
  t: string | Text;
  i: number;
  b: boolean;
  l: Data[];
  m: Dict;
  /** Anything that is known at its top. */
  k: Known;
  /** Anything that is known throughout. */
  w: Known;
  /** Anything. */
  d: Data;
}

/** `"s*d"` is a string, and then any number of anything. */
type Parameters<Signature extends string> = Signature extends `*${infer Rest extends keyof Letters}`
  ? [Letters[Rest][]]
  : Signature extends `${infer First extends keyof Letters}${infer Others}`
    ? [Letters[First], ...Parameters<Others>]
    : [];

type Body<Signature extends string> = (...args: [...Parameters<Signature>, Call]) => Data;

const NOT_KNOWN = Symbol("not known");

/** Go makes an empty map of no value at all, as out of a pipeline. It refuses the nil that a missing key gives. */
export function mapArgument(data: Data): Dict {
  const known = plain(data);
  if (known === undefined) return new Dict();
  if (!(known instanceof Dict)) throw wrongShape("map", data);
  if (known.type === MAP_OF_STRINGS) throw new TemplateFailure("cannot take a map of strings; index can read one");
  return known;
}

function convert(letter: string | undefined, data: Data): Data | typeof NOT_KNOWN {
  if (letter === "d" || (letter === "t" && data instanceof Text)) return data;
  const known = plain(data);
  if (known instanceof Unknown) return letter === "t" ? hole(known) : NOT_KNOWN;
  switch (letter) {
    case "s":
    case "t":
      if (typeof known === "string") return known;
      throw wrongShape("string", data);
    case "i":
      if (typeof known === "bigint") return Number(known);
      // Go converts a constant such as 2.0, and nothing tells that here from a value.
      if (typeof data === "number") return Number.isInteger(data) ? data : NOT_KNOWN;
      throw wrongShape("whole number", data);
    case "b":
      if (typeof known === "boolean") return known;
      throw wrongShape("boolean", data, "true or false");
    case "l":
      if (Array.isArray(known)) return known;
      throw wrongShape("list", data);
    case "m":
      return mapArgument(data);
    default:
      return letter === "w" && !isWhollyKnown(known) ? NOT_KNOWN : known;
  }
}

/** A function that hands on its arguments or their members, which keep their own sources. */
export function passing<Signature extends string>(signature: Signature, body: Body<Signature>): Builtin {
  const [fixed = "", rest] = signature.split("*");
  const run = body as (...args: unknown[]) => Data;
  return (args, call) => {
    if (args.length < fixed.length || (!rest && args.length > fixed.length))
      throw new TemplateFailure(`takes ${rest ? "at least " : ""}${fixed.length} arguments, and gets ${args.length}`);
    const converted = args.map((data, index) => convert(fixed[index] ?? rest, data));
    if (converted.includes(NOT_KNOWN)) return unknownFrom(args);
    return rest
      ? run(...converted.slice(0, fixed.length), converted.slice(fixed.length), call)
      : run(...converted, call);
  };
}

/** A function that makes new data, which leads back to its arguments and is secret if they are. */
export function computing<Signature extends string>(signature: Signature, body: Body<Signature>): Builtin {
  const run = passing(signature, body);
  const isDeep = signature.includes("w");
  return (args, call) => traced(run(args, call), traceOf(args, isDeep));
}

/** A method whose one argument is a name. */
export function withName(use: (name: string) => Data): Method {
  return ([argument]) => {
    const name = plain(argument);
    return typeof name === "string" ? use(name) : new Unknown();
  };
}

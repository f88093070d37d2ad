import { unlessItFails } from "../../values/convert.js";
import { copyWith } from "../../values/copy.js";
import { allMarks, deepMarks, joinMarks, marked, shapeMarks } from "../../values/marks.js";
import { called, mapChoice } from "../../values/symbols.js";
import { EvaluationError, sizeOf, unknown, type UnknownValue, type Value } from "../../values/value.js";
import { Arguments, type Builtin, NOT_KNOWN } from "./builtin.js";
import { COLLECTIONS } from "./collections.js";
import type { CallContext } from "./context.js";
import { CONVERSIONS } from "./conversions.js";
import { ENCODINGS } from "./encodings.js";
import { FILES } from "./files.js";
import { FORMAT } from "./format.js";
import { HASHES } from "./hashes.js";
import { MANIFESTS } from "./manifests.js";
import { MAPS } from "./maps.js";
import { NETWORKS } from "./networks.js";
import { NUMERIC } from "./numeric.js";
import { REGULAR_EXPRESSIONS } from "./regular-expressions.js";
import { SETS } from "./sets.js";
import { STRINGS } from "./strings.js";
import { TIMES } from "./times.js";

const FAMILIES = [
  COLLECTIONS,
  CONVERSIONS,
  ENCODINGS,
  FILES,
  FORMAT,
  HASHES,
  MANIFESTS,
  MAPS,
  NETWORKS,
  NUMERIC,
  REGULAR_EXPRESSIONS,
  SETS,
  STRINGS,
  TIMES,
];

export const BUILTINS: ReadonlyMap<string, Builtin> = new Map(FAMILIES.flatMap((family) => Object.entries(family)));

/** A call is tried for each combination of its arguments' choices, up to this many. */
const MOST_COMBINATIONS = 16;

function sidesOf(value: Value): number {
  return value.kind === "unknown" && value.choice
    ? sidesOf(value.choice.whenTrue) + sidesOf(value.choice.whenFalse)
    : 1;
}

function breadthOf(value: Value): number {
  return 1 + (value.kind === "list" ? value.items.length : value.kind === "object" ? value.entries.size : 0);
}

function run(name: string, builtin: Builtin, args: readonly Value[], context: CallContext): Value | undefined {
  try {
    return builtin.run(new Arguments(args), context);
  } catch (error) {
    if (error === NOT_KNOWN) return undefined;
    if (error instanceof EvaluationError) error.message = `${name}: ${error.message}`;
    throw error;
  }
}

function overChoices(name: string, args: readonly Value[], context: CallContext): Value | undefined {
  const index = args.findIndex((arg) => sidesOf(arg) > 1);
  const choice = args[index];
  if (choice?.kind !== "unknown") return undefined;
  if (args.reduce((product, arg) => product * sidesOf(arg), 1) > MOST_COMBINATIONS) return undefined;
  // Terraform may never take the side that has a fault.
  const guarded = { ...context, noteFault: () => undefined };
  return mapChoice(choice, (side) => unlessItFails(() => callFunction(name, args.with(index, side), guarded)));
}

/** Calls a built-in function, other than `try` and `can`. Throws `EvaluationError` where Terraform certainly fails. */
export function callFunction(fullName: string, args: readonly Value[], context: CallContext): Value {
  const name = fullName.replace(/^core::/, "");
  const builtin = BUILTINS.get(name);
  const call = { name, args };
  if (!builtin)
    return copyWith(unknown(`the result of ${name}() is not known before a plan`), {
      call,
      marks: allMarks(args, deepMarks),
    });
  const [least, most] = builtin.arity;
  if (args.length < least || args.length > most) throw new EvaluationError(`${name}: wrong number of arguments`);

  const symbolic = (): UnknownValue => called(name, args, builtin.returns);
  const result = run(name, builtin, args, context);
  if (builtin.marks === "selects" && result) return marked(result, allMarks(args.slice(0, 1), shapeMarks));
  // A function that passes members on does not look inside them.
  const cost = result && builtin.marks ? breadthOf(result) : args.reduce((sum, arg) => sum + sizeOf(arg), 1);
  context.spend(cost + (result?.kind === "string" ? sizeOf(result) : 0));
  if (!result) return overChoices(name, args, context) ?? copyWith(symbolic(), { call });

  let value: Value = result === args[0] ? result : copyWith(result, { call });
  if (value.kind === "list" || value.kind === "object") {
    if (value.extent !== "exact" && value.symbol === undefined) value = copyWith(value, { symbol: symbolic().symbol });
    if (builtin.marks === "rearranges")
      return copyWith(value, { shape: joinMarks(value.shape, allMarks(args, shapeMarks)) });
  }
  return builtin.marks === "manages" ? value : marked(value, allMarks(args, deepMarks));
}

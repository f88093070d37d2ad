import type { Range, SourceFile } from "../../files/source.js";
import { LimitError, LIMITS } from "../../support/limits.js";
import { combined, isAmong, negated, unnamedCondition } from "../../values/conditions.js";
import type { Condition } from "../../values/value.js";
import { Context } from "../data/context.js";
import { type Data, type Guard, TemplateFailure, Text, Traced, Unknown } from "../data/data.js";
import { truthOf } from "../data/inspect.js";
import { stringOf } from "../data/text.js";
import { bothGuards, sourceOf, unknownFrom, withMarks } from "../data/trace.js";
import type { Call } from "../functions/define.js";
import { builtinNamed } from "../functions/index.js";
import { chosenBy } from "../functions/logic.js";
import type { Command, Operand, Path, Pipeline } from "./ast.js";
import { fieldOf } from "./fields.js";
import type { Output } from "./output.js";

export interface Variable {
  readonly name: string;
  data: Data;
  /** The guard under which it was declared. */
  readonly guard: Guard | undefined;
  readonly uncertainty: number;
}

/** One run of one template. */
interface Frame {
  readonly file: SourceFile;
  readonly isEditable: boolean;
  /** For `tpl`: the text that was parsed, with its sources. */
  readonly origin: Text | undefined;
  readonly variables: Variable[];
  readonly output: Output;
}

/** The input of a pipeline's first command. */
const NOTHING = Symbol("nothing");
type Piped = Data | typeof NOTHING;

/** The keys in `.Values.a.b`. */
function valueNamedBy(operand: Operand | undefined): readonly string[] | undefined {
  const [first, ...keys] = operand?.kind === "path" ? operand.fields : [];
  return first === "Values" && keys.length > 0 ? keys : undefined;
}

/** The keys in `index .Values "a" "b"`, if all are written out. */
function constantKeys(command: Command): string[] | undefined {
  const keys = command.slice(2).map((key) => (key.kind === "constant" ? key.value : undefined));
  return keys.every((key) => typeof key === "string") ? keys : undefined;
}

export function doubt(condition: Condition, repeats = false): Guard {
  return { when: [condition], marks: undefined, switches: [], repeats };
}

/** Evaluates the pipelines inside actions, and holds the variables and conditions that they stand under. */
export abstract class Evaluator implements Call {
  readonly hashes = new Map<string, string>();
  /** The functions that were called and are not evaluated. */
  readonly skippedFunctions = new Set<string>();
  protected frame!: Frame;
  protected guard: Guard | undefined;
  /** How many loops around here may have been left already. */
  protected possibleJumps = 0;
  private spent = 0;

  get uncertainty(): number {
    return (this.guard?.when.length ?? 0) + this.possibleJumps;
  }

  spend(count: number): void {
    if ((this.spent += count) > LIMITS.templateSteps)
      throw new LimitError("the number of steps in a chart's templates", LIMITS.templateSteps);
  }

  abstract include(name: string, dot: Data): Data;

  abstract tpl(text: string | Text, dot: Data): Data;

  protected rangeOf({ start, end }: { start: number; end: number }): Range {
    return { file: this.frame.file, start, end };
  }

  /** A condition that a guard around here has settled is known. */
  protected truthHere(data: Data): boolean | undefined {
    const truth = truthOf(data);
    if (truth !== undefined || !(data instanceof Unknown) || !this.guard) return truth;
    const { when } = this.guard;
    return isAmong(data.condition, when) || (isAmong(negated(data.condition), when) ? false : undefined);
  }

  protected bind({ variables: names, isAssignment }: Pipeline, values: readonly Data[]): void {
    const { guard, uncertainty } = this;
    for (const [index, name] of names.entries()) {
      const data = values[index];
      const variable = isAssignment ? this.variable(name) : undefined;
      if (!variable) this.frame.variables.push({ name, data, guard, uncertainty });
      else if (uncertainty <= variable.uncertainty)
        variable.data = guard === variable.guard ? data : withMarks(data, guard?.marks);
      else if (variable.data !== data) variable.data = unknownFrom([variable.data, data]);
    }
  }

  private variable(name: string): Variable | undefined {
    const { variables } = this.frame;
    for (let index = variables.length - 1; index >= 0; index -= 1) {
      if (variables[index]?.name === name) return variables[index];
    }
    return undefined;
  }

  protected pipeline(pipeline: Pipeline, dot: Data): Data {
    const data = this.commands(pipeline, dot);
    if (pipeline.variables.length > 0) this.bind(pipeline, [data]);
    return data;
  }

  protected commands({ commands }: Pipeline, dot: Data): Data {
    let piped: Piped = NOTHING;
    for (let index = 0; index < commands.length; index += 1) {
      const data = this.command(commands[index] as Command, dot, piped);
      // Out of a pipeline, nil is no value at all.
      piped = data instanceof Traced && data.data === null ? new Traced(undefined, data.source) : (data ?? undefined);
    }
    return piped as Data;
  }

  /** Gives a failure the place where it arose. */
  protected placing<T>(node: { start: number; end: number }, run: () => T): T {
    try {
      return run();
    } catch (error) {
      throw this.placed(error, node);
    }
  }

  private placed(error: unknown, node: { start: number; end: number }): unknown {
    if (error instanceof TemplateFailure && !error.at)
      [error.at, error.guard] = [this.rangeOf(node), error.guard ?? this.guard];
    return error;
  }

  private command(command: Command, dot: Data, piped: Piped): Data {
    const head = command[0];
    if (head.kind === "function" && (head.name === "and" || head.name === "or"))
      return this.shortCircuit(head.name === "or", command.slice(1), dot, piped);
    if (head.kind !== "function" && command.length === 1 && piped === NOTHING) return this.operand(head, dot);
    const args: Data[] = [];
    const keys = head.kind === "function" && head.name === "index" ? constantKeys(command) : undefined;
    for (let index = 1; index < command.length; index += 1)
      args.push(this.operand(command[index] as Operand, dot, index === 1 ? keys : undefined));
    if (piped !== NOTHING) args.push(piped);
    try {
      if (head.kind === "function") return this.call(head.name, args);
      if (head.kind === "path" && head.fields.length > 0) return this.path(head, dot, args);
      throw new TemplateFailure("gives arguments to what is no function");
    } catch (error) {
      if (error instanceof TemplateFailure && head.kind === "function" && head.name === "required")
        error.wanted ??= valueNamedBy(command[2]);
      throw this.placed(error, { start: head.start, end: (command.at(-1) ?? head).end });
    }
  }

  private call(name: string, args: readonly Data[]): Data {
    const builtin = builtinNamed(name);
    if (!builtin) {
      this.skippedFunctions.add(name);
      return unknownFrom(args);
    }
    const result = builtin(args, this);
    this.spend(typeof result === "string" || result instanceof Text ? 1 + stringOf(result).length / 256 : 1);
    return result;
  }

  /** `or` stops at the first operand that is true, and `and` at the first that is false. */
  private shortCircuit(stopsAt: boolean, operands: readonly Operand[], dot: Data, piped: Piped): Data {
    const seen: Data[] = [];
    const doubts: Condition[] = [];
    const outer = this.guard;
    let isDecided = false;
    try {
      for (let index = 0; index < operands.length + Number(piped !== NOTHING) && !isDecided; index += 1) {
        const operand = operands[index];
        const data = operand ? this.operand(operand, dot) : (piped as Data);
        const truth = this.truthHere(data);
        seen.push(data);
        isDecided = truth === stopsAt;
        if (truth !== undefined) continue;
        const condition = data instanceof Unknown ? data.condition : unnamedCondition();
        doubts.push(condition);
        this.guard = bothGuards(this.guard, doubt(stopsAt ? negated(condition) : condition));
      }
    } catch (error) {
      if (!(error instanceof TemplateFailure) || doubts.length === 0) throw error;
    } finally {
      this.guard = outer;
    }
    const last = seen.at(-1);
    if (doubts.length === 0) {
      const earlier = seen.slice(0, -1);
      // `and .Values.enabled (not .Values.other)` is turned on by the user's value, whichever comes last.
      const switched = typeof last === "boolean" && last && earlier.map(sourceOf).findLast((source) => source?.at);
      return chosenBy(earlier, switched ? new Traced(last, { kind: "null", at: switched.at }) : last);
    }
    if (doubts.length === 1 && this.truthHere(last) === undefined) return last;
    const condition =
      doubts.length === 1 ? doubts[0] : combined(doubts, (texts) => `${stopsAt ? "or" : "and"}(${texts.join(", ")})`);
    return new Unknown(unknownFrom(seen).source, isDecided ? stopsAt : undefined, condition);
  }

  /** With `keys`, only what is at those keys in the operand is used. */
  private operand(operand: Operand, dot: Data, keys?: readonly string[]): Data {
    switch (operand.kind) {
      case "constant":
        return operand.value ?? undefined;
      case "pipeline":
        return this.pipeline(operand, dot);
      case "function":
        return this.command([operand], dot, NOTHING);
      default:
        try {
          return this.path(operand, dot, undefined, keys);
        } catch (error) {
          throw this.placed(error, operand);
        }
    }
  }

  private path({ base, fields }: Path, dot: Data, args: readonly Data[] | undefined, keys?: readonly string[]): Data {
    let data =
      base === undefined ? dot : typeof base === "string" ? this.variable(base)?.data : this.operand(base, dot);
    for (let index = 0; index < fields.length; index += 1) {
      const given = index === fields.length - 1 ? args : undefined;
      data =
        data instanceof Context && !given
          ? data.enter(keys ? [...fields, ...keys] : fields, index)
          : fieldOf(data, fields[index] as string, given);
    }
    return data;
  }
}

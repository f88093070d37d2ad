import type { Range } from "../../files/source.js";
import type { Call, Expression } from "../../hcl/ast.js";
import { convert } from "../../values/convert.js";
import { deepMarks, joinMarks, marked } from "../../values/marks.js";
import { derived } from "../../values/symbols.js";
import { bool, isWhollyKnown, type Marks, type Value } from "../../values/value.js";
import type { CallContext } from "../functions/context.js";
import { callFunction } from "../functions/index.js";
import { parseType } from "../type-constraints.js";
import { evaluate } from "./evaluate.js";
import { orFallback } from "./fallback.js";
import { oncePerOperands } from "./reuse.js";
import type { Run } from "./run.js";
import type { Scope } from "./scope.js";
import { renderTemplate } from "./template-file.js";

const READS_FILE = /^(file(?!exists|set)|templatefile$)/;

export function evaluateCall(call: Call, scope: Scope): Value {
  const { run } = scope;
  const name = call.name.replace(/^core::/, "");
  if (name === "try" && !call.expandsLast) return firstThatWorks(call.args, call, scope);
  if (name === "can" && call.args.length === 1 && call.args[0]) return works(call.args[0], scope);
  const [subject, constraint] = call.args;
  if (name === "convert" && subject && constraint) return converted(subject, constraint, scope);

  let args = call.args.map((argument) => evaluate(argument, scope));
  const last = args.at(-1);
  if (call.expandsLast && last) {
    if (last.kind !== "list" && last.kind !== "unknown") return run.fail(call, "only a list can be expanded", [last]);
    if (last.kind === "unknown" || last.extent !== "exact") {
      run.mayFail = true;
      return derived(args, (symbols) => `${name}(${symbols.join(", ")}...)`);
    }
    args = [...args.slice(0, -1), ...last.items.map((item) => marked(item, last.marks))];
  }
  if (args[0]?.kind === "unknown" && READS_FILE.test(name)) run.unknownPaths.add(args[0]);
  if (run.choices && (name === "lookup" || name === "contains")) run.noteChoice(call, args[1], args[0]);
  const result = oncePerOperands(call, args, run, () =>
    run.guard(call, args, () => run.ownFunctions?.(name, args) ?? callFunction(name, args, callContext(call, run))),
  );
  run.mayFail ||= result.kind === "unknown" || !args.every(isWhollyKnown);
  return call.expandsLast && last?.kind === "list" ? marked(result, joinMarks(last.marks, last.shape)) : result;
}

/** The second argument of `convert` is a type, not a value. */
function converted(subject: Expression, constraint: Expression, scope: Scope): Value {
  const value = evaluate(subject, scope);
  const type = parseType(constraint, (fallback) => evaluate(fallback, scope));
  scope.run.mayFail ||= !isWhollyKnown(value);
  return scope.run.guard(subject, [value], () => convert(value, type));
}

function succeeds(result: Value): Value {
  // A known result does not record the unknowns that may have failed on the way, so this bool gets no symbol.
  return isWhollyKnown(result) ? { kind: "unknown", type: "bool" } : derived([result], ([of]) => `can(${of})`, "bool");
}

function firstThatWorks(candidates: readonly Expression[], call: Call, scope: Scope): Value {
  const { run } = scope;
  let passedOver: Marks | undefined;
  for (const [index, candidate] of candidates.entries()) {
    const attempt = run.attempt(() => evaluate(candidate, scope));
    const { result, failure, mayFail } = attempt;
    if (index === candidates.length - 1) run.adopt(attempt);
    else if (failure) {
      passedOver = joinMarks(passedOver, failure.marks);
      continue;
    } else if (mayFail) {
      const fallback = run.attempt(() => firstThatWorks(candidates.slice(index + 1), call, scope));
      run.mayFail ||= fallback.mayFail || fallback.failure !== undefined;
      return marked(fallback.failure ? result : orFallback(succeeds(result), result, fallback.result), passedOver);
    }
    return marked(result, passedOver);
  }
  return run.fail(call, "try needs an argument");
}

function works(expression: Expression, scope: Scope): Value {
  const { result, failure, mayFail } = scope.run.attempt(() => evaluate(expression, scope));
  if (failure) return marked(bool(false), failure.marks);
  return mayFail ? succeeds(result) : marked(bool(true), deepMarks(result));
}

/** `caller` is "provider" where a data source does what a function does. */
export function callContext(at: Range, run: Run, caller: "terraform" | "provider" = "terraform"): CallContext {
  const { access } = run;
  return {
    at,
    files: access.files,
    resolvePath: (path) => access.resolvePath(path),
    readSource: (path) => access.readSource(path),
    readBytes: (path) => access.readBytes(path),
    isDownloaded: (path) => access.isDownloaded(path),
    renderTemplate: (template, variables) => renderTemplate(template, variables, at, run, caller === "terraform"),
    noteFault: (fault) => run.noteFault(fault),
    noteProbe: (path) => void run.probedFiles.add(path),
    wasProbed: (path) => run.probedFiles.has(path),
    noteHash: (hash, input) => void run.hashes.set(hash, input),
    noteRead: (collection, key) => run.noteRead(collection, key, at),
    skip: (reason, sealed) => run.skip(at, reason, sealed),
    spend: (steps) => run.spend(steps),
  };
}

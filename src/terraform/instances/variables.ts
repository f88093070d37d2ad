import path from "node:path";
import type { Block, Expression } from "../../hcl/ast.js";
import { parseExpression } from "../../hcl/parser.js";
import { SyntaxFailure } from "../../hcl/scanner.js";
import { attributeOf, literalString } from "../../hcl/walk.js";
import { hasSameContent, isLarge } from "../../values/content.js";
import { convert, toPrimitive } from "../../values/convert.js";
import { copyWith } from "../../values/copy.js";
import { deepMarks, marked, SENSITIVE } from "../../values/marks.js";
import { symbolic, symbolOf } from "../../values/symbols.js";
import { EvaluationError, isPrimitive, string, unknown, type UnknownValue, type Value } from "../../values/value.js";
import { isSecretVariable, isSet } from "../blocks.js";
import { callContext } from "../evaluate/calls.js";
import { evaluate } from "../evaluate/evaluate.js";
import { callFunction } from "../functions/index.js";
import { parseType } from "../type-constraints.js";
import { automaticVariableFiles } from "../load/file-names.js";
import type { ModuleInstance } from "./module-instance.js";
import type { Wrapper } from "./wrapper.js";

/** A default like this says "to be filled in", not what the value will be. */
function isPlaceholder(value: Value): boolean {
  if (value.kind === "list") return value.items.length === 0;
  if (value.kind === "object") return value.entries.size === 0;
  return value.kind === "null" || (value.kind === "string" && value.value === "");
}

function takesText(type: Expression | undefined): boolean {
  const name = type?.kind === "reference" ? type.name : literalString(type);
  return !type || name === "string" || name === "number" || name === "bool";
}

/** As in Terraform, `--var` is text unless the variable has a collection type. */
function fromCommandLine(text: string, type: Expression | undefined, module: ModuleInstance): Value {
  if (takesText(type)) return string(text);
  try {
    return withoutPlaces(evaluate(parseExpression({ path: "", text }), module.scope));
  } catch (error) {
    throw error instanceof SyntaxFailure
      ? new EvaluationError(`the value given with --var does not parse: ${error.message}`)
      : error;
  }
}

function withoutPlaces(value: Value): Value {
  const bare = copyWith(value, { at: undefined, key: undefined, from: undefined });
  if (bare.kind === "list") return copyWith(bare, { items: bare.items.map(withoutPlaces) });
  if (bare.kind !== "object") return bare.kind === "string" ? copyWith(bare, { spans: undefined }) : bare;
  return copyWith(bare, { entries: new Map([...bare.entries].map(([name, member]) => [name, withoutPlaces(member)])) });
}

/** Terraform gets a wrapper's value as text, a collection as JSON. It parses that text only for a collection type. */
function fromWrapper(value: Value, block: Block, module: ModuleInstance): Value {
  const type = attributeOf(block, "type");
  const place = { at: value.at, key: value.key, from: value.from, marks: deepMarks(value) };
  if (!takesText(type)) return value.kind === "string" ? copyWith(unknown(), place) : value;
  if (value.kind === "list" || value.kind === "object")
    return copyWith(callFunction("jsonencode", [value], callContext(block.header, module.scope.run)), place);
  return type || !isPrimitive(value) ? value : toPrimitive(value, "string");
}

function rootVariable(name: string, type?: UnknownValue["type"]): UnknownValue {
  return { kind: "unknown", symbol: `var.${name}`, term: { kind: "root variable", name }, type };
}

function wrapperInput({ inputs }: Wrapper, name: string): Value | undefined {
  const input = inputs.kind === "object" ? inputs.entries.get(name) : undefined;
  if (input) return input.when ? copyWith(rootVariable(name), { marks: deepMarks(input) }) : input;
  const hasAll = inputs.kind === "null" || (inputs.kind === "object" && inputs.extent !== "open");
  return hasAll ? undefined : rootVariable(name);
}

/** People commit a terraform.tfvars with empty texts, for whoever applies it to fill in or override. */
function isBlankToFill(input: Expression): boolean {
  return literalString(input) === "" && automaticVariableFiles([path.basename(input.file.path)]).length > 0;
}

function given(module: ModuleInstance, name: string, block: Block): Value | undefined {
  if (module.caller) {
    const argument = attributeOf(module.caller.call.block, name);
    return argument && evaluate(argument, module.caller.scope);
  }
  const { inputs, wrapper } = module.configuration;
  const input = inputs.values.get(name);
  if (typeof input === "string") return fromCommandLine(input, attributeOf(block, "type"), module);
  // A file that does not parse may set it too.
  if (!inputs.isWhole) return rootVariable(name);
  if (input && !("passed" in input)) return isBlankToFill(input) ? rootVariable(name) : evaluate(input, module.scope);
  const passed = input?.passed ?? (wrapper && wrapperInput(wrapper, name));
  if (!passed) return undefined;
  const value = fromWrapper(passed, block, module);
  // What is merely unknown is still one value wherever the variable is used.
  return value.kind === "unknown" && !value.symbol && !value.parts
    ? copyWith(value, rootVariable(name, value.type))
    : value;
}

/** A plan's value has no place. Where a file or the default has the same one, a finding can point there. */
function asWritten(planned: Value, written: Value | undefined, typed: (value: Value) => Value): Value {
  try {
    if (written && symbolOf(typed(written)) === symbolOf(typed(planned))) return written;
  } catch (error) {
    if (!(error instanceof EvaluationError)) throw error;
  }
  return marked(planned, written && deepMarks(written));
}

const lastTyped = new WeakMap<Block, { readonly given: Value; readonly typed: Value }>();

/** The instances of a module are often all given one large value. */
function typedOnce(block: Block, given: Value, typed: (value: Value) => Value): Value {
  const last = lastTyped.get(block);
  if (last && hasSameContent(last.given, given)) return copyWith(last.typed, { from: given.from });
  const result = typed(given);
  lastTyped.set(block, { given, typed: result });
  return result;
}

/** The value of an input variable: certain, assumed or symbolic, as docs/architecture.md lays out. */
export function variableValue(module: ModuleInstance, name: string, block: Block): Value {
  const type = attributeOf(block, "type");
  const typed = (value: Value): Value =>
    type
      ? convert(
          value,
          parseType(type, (part) => evaluate(part, module.scope)),
        )
      : value;
  const fallback = attributeOf(block, "default");
  const symbol = (): Value =>
    typed(copyWith(module.caller ? symbolic(`${module.prefix}var.${name}`) : rootVariable(name), { at: block.header }));

  let value = given(module, name, block);
  const planned = module.caller ? undefined : module.configuration.plan?.variable(name, block);
  if (planned) value = asWritten(planned, value ?? (fallback && evaluate(fallback, module.scope)), typed);
  if (value?.kind === "null" && fallback && isSet(block, "nullable", false)) {
    value = marked(evaluate(fallback, module.scope), value.marks);
  }
  if (value) value = isLarge(value) ? typedOnce(block, value, typed) : typed(value);
  else if (!fallback) value = symbol();
  else {
    const written = evaluate(fallback, module.scope);
    const assumed = { sensitive: false, assumed: [{ name: `var.${name}`, at: fallback }] };
    // A broken file of the caller may hold an override of the call.
    if (module.caller)
      value = module.caller.module.declarations.isWhole ? typed(written) : marked(typed(written), assumed);
    // An empty text may be filled in from the environment, as passwords often are.
    else if (module.configuration.wrapper?.isOnlyCaller && !(written.kind === "string" && written.value === ""))
      value = typed(written);
    else value = isPlaceholder(written) ? symbol() : marked(typed(written), assumed);
  }
  return isSecretVariable(block) ? marked(value, SENSITIVE) : value;
}

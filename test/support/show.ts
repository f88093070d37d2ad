import { positionOf, textOf } from "../../src/files/source.js";
import { conditionText } from "../../src/values/conditions.js";
import { member } from "../../src/values/members.js";
import { symbolic, symbolOf } from "../../src/values/symbols.js";
import { number, string, type Value } from "../../src/values/value.js";
import { evaluateText } from "./evaluate.js";

const ASSUMPTION = { name: "var.guess", at: { file: { path: "variables.tf", text: "" }, start: 0, end: 0 } };

/** Evaluates with a few variables that are unknown, sensitive or assumed. */
export function evaluatePartly(text: string, files: Record<string, string> = {}) {
  const variables: Record<string, Value> = {
    x: symbolic("var.x", "string"),
    on: symbolic("var.on", "bool"),
    any: symbolic("var.any"),
    secret: { ...string("hunter2"), marks: { sensitive: true, assumed: [] } },
    guess: { ...string("dev"), marks: { sensitive: false, assumed: [ASSUMPTION] } },
  };
  return evaluateText(text, { variables, files });
}

/** A value on one line: `?` is merely unknown, `…` stands for other members, and `if` gives a member's conditions. */
export function show(value: Value): string {
  const withConditions = (each: Value) =>
    show(each) + (each.when ? ` if ${each.when.map(conditionText).join(" and ").replace(/\?\d+/g, "?")}` : "");
  if (value.kind !== "list" && value.kind !== "object") return symbolOf(value) ?? "?";
  const members =
    value.kind === "list"
      ? value.items.map(withConditions)
      : [...value.entries].map(([key, each]) => `${key} = ${withConditions(each)}`);
  const text = [...members, ...(value.extent === "open" ? ["…"] : [])].join(", ");
  return value.kind === "list" ? `[${text}]` : `{${text}}`;
}

export function dig(value: Value, ...path: (string | number)[]): Value {
  return path.reduce((found: Value, key) => member(found, typeof key === "string" ? string(key) : number(key)), value);
}

/** `file:line text` */
export function placeOf(at: Value["at"]): string | undefined {
  return at && `${at.file.path.split(/[\\/]/).at(-1)}:${positionOf(at.file, at.start).line} ${textOf(at)}`;
}

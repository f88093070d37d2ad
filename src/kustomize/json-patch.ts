// A library would patch plain data, and lose where each field is written and what is not known.
import { compare } from "../values/compare.js";
import { copyWith } from "../values/copy.js";
import { NULL, type Value } from "../values/value.js";
import { BuildFailure, BuildGap, neededText } from "./errors.js";
import { child, unknownAt, withChild, rebuiltList } from "./nodes.js";

type Edit = "add" | "replace" | "remove";

/** One operation of RFC 6902 on one object. */
class Operation {
  constructor(
    private readonly written: Value,
    private readonly subject: string,
  ) {}

  applyTo(document: Value): Value {
    const name = neededText(child(this.written, "op"));
    const value = this.written.kind === "object" ? (this.written.entries.get("value") ?? NULL) : NULL;
    const path = this.stepsOf("path");
    if (name === "add" || name === "replace" || name === "remove") return this.edited(document, path, name, value);
    if (name === "test") {
      const comparison = compare(this.read(document, path) ?? NULL, value);
      if (comparison === "unknown") throw new BuildGap("unknown-build", "what a patch tests is not known", value.at);
      if (comparison === "same") return document;
      throw new BuildFailure(`this test fails on ${this.subject}`, this.written.at, "correct the test or the object");
    }
    if (name !== "move" && name !== "copy")
      throw new BuildFailure(
        `a JSON patch has no operation "${name}"`,
        this.written.at,
        "write add, remove, replace, move, copy or test",
      );
    const from = this.stepsOf("from");
    const moved = this.read(document, from) ?? NULL;
    return this.edited(name === "move" ? this.edited(document, from, "remove", NULL) : document, path, "add", moved);
  }

  private stepsOf(field: string): string[] {
    const [, ...steps] = neededText(child(this.written, field)).split("/");
    return steps.map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
  }

  private lacks(step: string): BuildFailure {
    const path = child(this.written, "path");
    return new BuildFailure(
      `the patch does not apply to ${this.subject}, which has no "${step}" on the way to ${neededText(path)}`,
      path?.at ?? this.written.at,
      'correct the path, or add the parent first; write a "/" inside a key as "~1"',
    );
  }

  private indexIn(length: number, step: string): number {
    const index = /^-?\d+$/.test(step) ? Number(step) : NaN;
    if (!(index < length && index >= -length)) throw this.lacks(step);
    return index < 0 ? index + length : index;
  }

  private read(document: Value, path: readonly string[]): Value | undefined {
    return path.reduce<Value | undefined>((holder, step) => {
      if (!holder) throw this.lacks(step);
      if (holder.kind !== "list") return child(holder, step);
      return holder.extent === "exact" ? holder.items[this.indexIn(holder.items.length, step)] : unknownAt(holder);
    }, document);
  }

  private edited(holder: Value, [step, ...rest]: readonly string[], edit: Edit, value: Value): Value {
    if (step === undefined) {
      if (edit === "replace") return value;
      throw this.lacks("");
    }
    if (holder.kind === "unknown" || (holder.kind === "list" && holder.extent !== "exact")) return unknownAt(holder);
    if (holder.kind === "list") {
      const { items } = holder;
      const adds = edit === "add" && rest.length === 0;
      const index = adds && step === "-" ? items.length : this.indexIn(items.length + Number(adds), step);
      const now =
        rest.length > 0
          ? [this.edited(items[index] as Value, rest, edit, value)]
          : edit === "remove"
            ? []
            : [copyWith(value, { key: undefined })];
      return rebuiltList(holder, items.toSpliced(index, adds ? 0 : 1, ...now));
    }
    if (holder.kind !== "object") throw this.lacks(step);
    const inner = child(holder, step);
    // Unlike the RFC, kustomize lets `replace` add a key.
    if (rest.length > 0 ? !inner : edit === "remove" && !inner && !holder.entries.has(step)) throw this.lacks(step);
    if (inner && rest.length > 0) return withChild(holder, [step], this.edited(inner, rest, edit, value));
    return withChild(
      holder,
      [step],
      edit === "remove" ? undefined : copyWith(value, { key: child(this.written, "path")?.at }),
    );
  }
}

/** `subject` names the object for a message. */
export function withJsonPatch(document: Value, operations: readonly Value[], subject: string): Value {
  return operations.reduce((reached, written) => new Operation(written, subject).applyTo(reached), document);
}

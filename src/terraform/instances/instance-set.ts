import type { Step } from "../../hcl/ast.js";
import { toPrimitive } from "../../values/convert.js";
import { copyWith } from "../../values/copy.js";
import { isAssumed, joinMarks, marked } from "../../values/marks.js";
import type { Element } from "../../values/members.js";
import { symbolOf } from "../../values/symbols.js";
import { EvaluationError, isPrimitive, list, NULL, object, unknown, type Value } from "../../values/value.js";
import { keyOf } from "../evaluate/evaluate.js";
import type { Resolved, Scope } from "../evaluate/scope.js";
import { elementFor, type Expansion } from "./expansion.js";

/** The instances of one resource or module block, and what a reference to the block gives. */
export class InstanceSet<T> {
  readonly all: readonly T[];
  private readonly byKey = new Map<string, T | undefined>();
  private whole: Value | undefined;

  /** For a key that is not listed, `make` also gets the instance that stands for all such keys. */
  constructor(
    private readonly address: string,
    private readonly expansion: Expansion | undefined,
    private readonly make: (element: Element | undefined, standsFor?: T) => T,
  ) {
    this.all = (expansion?.elements ?? [undefined]).map((element) => make(element));
    expansion?.elements.forEach(({ key }, index) => {
      const symbol = symbolOf(key);
      // Both sides of a choice can give the same key, with different values.
      if (symbol !== undefined) this.byKey.set(symbol, this.byKey.has(symbol) ? undefined : this.all[index]);
    });
  }

  /** Reads the block through the steps from `first` on. `read` takes an instance and the step after its key. */
  resolve(
    steps: readonly Step[],
    first: number,
    scope: Scope,
    read: (instance: T, step: number) => Resolved,
  ): Resolved {
    const { expansion } = this;
    const [only] = this.all;
    if (!expansion && only) return read(only, first);
    if (expansion?.kind === "enabled") {
      // A block that is not enabled is null, and a read of its attributes fails.
      const mayBeNull = expansion.elements[0]?.when !== undefined;
      scope.run.mayFail ||= mayBeNull;
      if (only && (!mayBeNull || first < steps.length)) return read(only, first);
      return { value: only ? unknown("it is not known whether the block is enabled") : NULL, stepsUsed: first };
    }
    const step = steps[first];
    if (!expansion || !step || step.kind === "splat") {
      this.whole ??= this.collect((instance) => read(instance, steps.length).value);
      return { value: this.whole, stepsUsed: first };
    }
    const key = toPrimitive(keyOf(step, scope), expansion.kind === "count" ? "number" : "string");
    scope.run.mayFail ||= !isPrimitive(key) || expansion.elements.at(-1)?.when !== undefined;
    const instance = this.at(key, expansion);
    if (!instance) return { value: unknown("it is not known which instance is meant"), stepsUsed: first + 1 };
    const { value, stepsUsed } = read(instance, first + 1);
    return { value: marked(value, key.marks), stepsUsed };
  }

  private at(key: Value, expansion: Expansion): T | undefined {
    const symbol = symbolOf(key);
    const listed = symbol === undefined ? undefined : this.byKey.get(symbol);
    if (listed || symbol === undefined || this.byKey.has(symbol)) return listed;
    if (expansion.isOpen) {
      const instance = this.make(elementFor(expansion, key), this.all.at(-1));
      this.byKey.set(symbol, instance);
      return instance;
    }
    if (!isPrimitive(key)) return this.all.length === 1 ? this.all[0] : undefined;
    if (isAssumed(joinMarks(expansion.marks, key.marks))) return undefined;
    throw new EvaluationError(`${this.address} has no such instance`);
  }

  private collect(valueOf: (instance: T) => Value): Value {
    const { elements = [], isOpen = false, kind, marks } = this.expansion ?? {};
    const members = this.all.map((instance, index) => copyWith(valueOf(instance), { when: elements[index]?.when }));
    if (kind === "count") return copyWith(list(members, "tuple", isOpen), { symbol: this.address, shape: marks });
    const entries = new Map<string, Value>();
    members.forEach((value, index) => {
      const key = elements[index]?.key;
      if (key?.kind === "string") entries.set(key.value, entries.has(key.value) ? unknown() : value);
    });
    return copyWith(object(entries, "object", isOpen), { symbol: this.address, shape: marks });
  }
}

import { mapScalars, standingAt } from "../kustomize/nodes.js";
import { concatenate } from "../values/concatenate.js";
import { string, type Value } from "../values/value.js";

/** Where a deployment stands. What it deploys inherits this. */
export interface Scope {
  /** The cluster that its objects go to. */
  readonly world: string;
  /** The worlds whose ConfigMaps, Secrets and sources it can read, its own first. */
  readonly visible: readonly string[];
  /** The revision that its own text is read at. It is "" for the one that is checked out. */
  readonly revision: string;
  /** What some symbols must be for it to exist: `var.cluster` in `clusters/${var.cluster}`. */
  readonly bindings: ReadonlyMap<string, string>;
  /** How many deployments lead to it. */
  readonly depth: number;
}

export function scopeIn(world: string): Scope {
  return { world, visible: [world], revision: "", bindings: new Map(), depth: 0 };
}

/** In a world of its own, from which nothing else can be seen. */
export function apart(scope: Scope, name: string): Scope {
  const world = `${scope.world} > ${name}`;
  return { ...scope, world, visible: [world] };
}

export function withBindings(value: Value, { bindings }: Scope): Value {
  const bound = (scalar: Value): Value => {
    if (scalar.kind !== "unknown") return scalar;
    const text = bindings.get(scalar.symbol ?? "");
    if (text !== undefined) return standingAt(scalar, string(text));
    return scalar.parts ? standingAt(scalar, concatenate(scalar.parts.map(bound))) : scalar;
  };
  return bindings.size === 0 ? value : mapScalars(value, bound);
}

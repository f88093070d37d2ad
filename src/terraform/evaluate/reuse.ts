import type { Expression } from "../../hcl/ast.js";
import { referencesIn } from "../../hcl/walk.js";
import { memoized } from "../../support/memo.js";
import { hasSameContent, isLarge } from "../../values/content.js";
import type { Value } from "../../values/value.js";
import type { Attempt, Run } from "./run.js";
import { boundValue, type Scope } from "./scope.js";

// Without this, `keys(var.m)[count.index]` would go through the whole map once for each of its keys.

interface Kept {
  readonly attempt: Attempt<Value>;
  /** It left no skips or reads behind, so it cannot stand for an evaluation that counts. */
  readonly isHypothetical: boolean;
  readonly args: readonly Value[];
}

/** By the `resolve` of a scope, which stands for its module instance or template; or by the run, for all its scopes. */
const resultsOf = memoized<Run, Map<object, Map<Expression, Kept>>>(() => new Map());

function reused(owner: object, expression: Expression, args: readonly Value[], run: Run, compute: () => Value): Value {
  const store = resultsOf(run);
  let results = store.get(owner);
  if (!results) store.set(owner, (results = new Map()));
  const last = results.get(expression);
  const isUsable =
    last &&
    (run.isHypothetical || !last.isHypothetical) &&
    last.args.length === args.length &&
    last.args.every((arg, index) => hasSameContent(arg, args[index]));
  const attempt = isUsable ? last.attempt : run.attempt(compute);
  if (!isUsable) results.set(expression, { attempt, isHypothetical: run.isHypothetical, args });
  run.adopt(attempt);
  return attempt.result;
}

/** Evaluates once for all instances of a block, or rounds of a loop, if the expression uses nothing that they bind. */
export function oncePerScope(expression: Expression, scope: Scope, compute: () => Value): Value {
  const isShared = scope.binding && referencesIn(expression).every(({ name }) => !boundValue(scope, name));
  return isShared ? reused(scope.resolve, expression, [], scope.run, compute) : compute();
}

/** Works once on the same large operands, which the instances of a module may each be given. */
export function oncePerOperands(expression: Expression, args: readonly Value[], run: Run, compute: () => Value): Value {
  return args.some(isLarge) ? reused(run, expression, args, run, compute) : compute();
}

import { childrenOf, flatSteps, referencesIn } from "../../hcl/walk.js";
import { nestedType } from "../../terraform/blocks.js";
import type { Resource } from "../../terraform/load/module.js";
import {
  addressOf,
  attributeOf,
  type Block,
  type Expression,
  expressionAt,
  expressionsIn,
  type ModuleNode,
  type Reference,
} from "../api.js";

/** An expression, and the module that it is written in. */
export interface Written {
  readonly node: ModuleNode;
  readonly expression: Expression;
}

/** Attributes that the cloud or the cluster generates, so that no argument can give them. */
const COMPUTED = /(^|_)(id|arn|endpoint|result|uid)$/;
/** Functions whose result has as many members as their arguments decide. */
const KEEPS_SHAPE =
  /^(length|toset|tolist|tomap|concat|compact|merge|flatten|distinct|keys|values|range|nonsensitive)$/;
const SPLITS_TEXT = /^split$|manifest_decode_multi$/;
const DOCUMENTS = /^(documents|manifests?|rendered)$/;

function attributeNames({ steps }: Reference): string[] {
  return flatSteps(steps).flatMap((step) => (step.kind === "attribute" ? [step.name] : []));
}

/** What a whole local, variable or output of a child module is set to. */
function definitionOf(node: ModuleNode, reference: Reference): Written | undefined {
  const [name = "", output = ""] = attributeNames(reference);
  const placed = (where: ModuleNode | undefined, expression: Expression | undefined): Written | undefined =>
    where && expression && { node: where, expression };
  if (reference.steps.length !== (reference.name === "module" ? 2 : 1)) return undefined;
  if (reference.name === "local") return placed(node, node.module.locals.get(name)?.expression);
  if (reference.name === "var")
    return placed(node.caller?.node, node.caller && attributeOf(node.caller.call.block, name));
  const child = reference.name === "module" ? node.children.get(name) : undefined;
  const block = child?.module.outputs.get(output);
  return placed(child, block && attributeOf(block, "value"));
}

/** Visits expressions and those that `next` leads on to, each once, until `find` gives something. */
function search(
  start: readonly Written[],
  next: (expression: Expression, node: ModuleNode) => readonly Expression[],
  find: (written: Written) => Written | undefined,
): Written | undefined {
  const queue = [...start];
  const seen = new Set<Expression>();
  for (const written of queue) {
    const { node, expression } = written;
    if (seen.has(expression)) continue;
    seen.add(expression);
    const found = find(written);
    if (found) return found;
    const definition = expression.kind === "reference" ? definitionOf(node, expression) : undefined;
    queue.push(...(definition ? [definition] : next(expression, node).map((inner) => ({ node, expression: inner }))));
  }
  return undefined;
}

function isManaged({ module }: ModuleNode, reference: Reference): boolean {
  return module.resource(addressOf(reference).address)?.mode === "resource";
}

/** The argument that a path into a block starts with, and whether the path ends there. */
function argumentAt(block: Block, [name = "", ...rest]: readonly string[]): [Expression, isWhole: boolean] | undefined {
  const argument = attributeOf(block, name);
  if (argument) return [argument, rest.length === 0];
  const nested = block.blocks.find((inner) => nestedType(inner) === name);
  const content = nested?.type === "dynamic" ? nested.blocks.find(({ type }) => type === "content") : nested;
  return content && argumentAt(content, rest);
}

/** What the configuration writes for the attribute that a reference reads, whatever that is named. */
function writtenArgument({ module }: ModuleNode, reference: Reference): ReturnType<typeof argumentAt> {
  const resource = module.resource(addressOf(reference).address);
  const found =
    resource?.mode === "resource" ? argumentAt(resource.block, attributeNames(reference).slice(1)) : undefined;
  return found?.[0].kind === "literal" && found[0].value === null ? undefined : found;
}

/** A value in these expressions that only the apply gives. */
function computedIn(node: ModuleNode, expressions: readonly Expression[]): Written | undefined {
  return search(
    expressions.map((expression) => ({ node, expression })),
    (expression, where) => {
      // One side of a condition may never be taken.
      if (expression.kind === "conditional") return [];
      if (expression.kind !== "reference") return childrenOf(expression).flatMap((child) => expressionAt(child) ?? []);
      const [argument, isWhole] = writtenArgument(where, expression) ?? [];
      return argument && isWhole ? [argument] : [];
    },
    (written) => {
      const { node: where, expression } = written;
      if (expression.kind !== "reference" || writtenArgument(where, expression)) return undefined;
      const names = attributeNames(expression);
      const isRemoteOutput =
        expression.name === "module" &&
        !where.children.has(names[0] ?? "") &&
        /(^|_)(arn|endpoint)$/.test(names[1] ?? "");
      return isRemoteOutput || (names.length > 1 && COMPUTED.test(names.at(-1) ?? "") && isManaged(where, expression))
        ? written
        : undefined;
    },
  );
}

/** A resource or module in the `depends_on` of a block, or of a call that leads to it. */
function awaitedBy(node: ModuleNode, block: Block): Written | undefined {
  const list = attributeOf(block, "depends_on");
  const expression = (list ? referencesIn(list) : []).find((one) => one.name === "module" || isManaged(node, one));
  return expression ? { node, expression } : node.caller && awaitedBy(node.caller.node, node.caller.call.block);
}

/** Terraform reads a data source during the apply when a resource that it names or waits for has a change pending. */
function deferrerOf(node: ModuleNode, { block }: Resource): Written | undefined {
  const expressions = expressionsIn(block);
  const named = expressions.flatMap(referencesIn).find((reference) => isManaged(node, reference));
  return named ? { node, expression: named } : (awaitedBy(node, block) ?? computedIn(node, expressions));
}

function shapingParts(expression: Expression): readonly Expression[] {
  if (expression.kind === "wrapped") return [expression.inner];
  if (expression.kind === "for") return [expression.collection];
  if (expression.kind === "conditional") return [expression.whenTrue, expression.whenFalse];
  return expression.kind === "call" && (KEEPS_SHAPE.test(expression.name) || SPLITS_TEXT.test(expression.name))
    ? expression.args
    : [];
}

/** For a `count` or `for_each` over the documents of a text: what keeps that text unknown in the first plan. */
export function awaitedByDocuments(gate: Written): Written | undefined {
  return search([gate], shapingParts, ({ node, expression }) => {
    if (expression.kind === "call")
      return SPLITS_TEXT.test(expression.name) ? computedIn(node, expression.args) : undefined;
    if (expression.kind !== "reference" || expression.name !== "data") return undefined;
    const source = node.module.resource(addressOf(expression).address);
    return source && DOCUMENTS.test(attributeNames(expression)[2] ?? "") ? deferrerOf(node, source) : undefined;
  });
}

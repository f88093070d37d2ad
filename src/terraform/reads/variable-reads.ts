import type { Block, Body, Call, Expression, For, Reference, Step, TemplatePart } from "../../hcl/ast.js";
import { attributeOf, childrenOf, literalString, someNode } from "../../hcl/walk.js";
import { iteratorName } from "../instances/body.js";
import { stepName } from "../instances/names.js";
import type { ModuleNode } from "../load/module-tree.js";
import type { Module } from "../load/module.js";
import { collectionOf, type Flow, memberOf, pass, readWhole, Shape } from "./shape.js";

type Names = ReadonlyMap<string, Flow>;

/** Their result has the members of their arguments, under the same keys. */
const KEEPS_MEMBERS = new Set("try coalesce coalescelist merge tomap sensitive nonsensitive".split(" "));
/** The same, at other positions. */
const MOVES_MEMBERS = new Set("concat values tolist reverse slice".split(" "));
/** They ask whether something is there, and use none of its members. */
const ONLY_ASKS = new Set(["can", "length"]);
const MOST_DEPTH = 200;

/** Such a type drops some keys and demands others, whatever the code reads. */
export function namesAttributes(variable: Block): boolean {
  return someNode(attributeOf(variable, "type"), (node) => node.kind === "call" && node.name === "object");
}

/** Follows the variables of a module through every expression in it, on both sides of each condition. */
class Reader {
  readonly variables = new Map<string, Shape>();
  private readonly locals = new Map<string, Flow>();
  private depth = 0;
  private isLost = false;

  constructor(private readonly node: ModuleNode) {
    const { module } = node;
    for (const name of module.variables.keys()) this.variables.set(name, new Shape());
    for (const name of module.locals.keys()) this.local(name);
    for (const { block } of module.calls.values()) this.call(block);
    for (const block of module.files.flatMap(({ blocks }) => blocks))
      if (block.type !== "locals" && block.type !== "module") this.body(block, this.repeated(block));
    if (this.isLost || !module.isWhole) readWhole([...this.variables.values()]);
  }

  private local(name: string): Flow {
    const expression = this.node.module.locals.get(name)?.expression;
    if (expression && !this.locals.has(name)) {
      this.locals.set(name, []);
      this.locals.set(name, this.flow(expression, new Map()));
    }
    return this.locals.get(name) ?? [];
  }

  private iterator(collection: Expression, names: Names): Flow {
    return [[["value", memberOf(this.flow(collection, names), undefined)]]];
  }

  private repeated(block: Block): Names {
    const collection = attributeOf(block, "for_each");
    return new Map(collection && [["each", this.iterator(collection, new Map())]]);
  }

  private call(block: Block): void {
    const child = this.node.children.get(block.labels[0]?.text ?? "");
    const names = this.repeated(block);
    for (const { name, expression } of block.attributes) {
      const flow = name === "for_each" ? [] : this.flow(expression, names);
      const variable = flow.length > 0 ? child?.module.variables.get(name) : undefined;
      const receiver = child && variable && !namesAttributes(variable) ? variableReads(child).get(name) : undefined;
      if (receiver) pass(flow, receiver);
      else readWhole(flow);
    }
  }

  private body({ attributes, blocks }: Body, names: Names, isRepeated = true): void {
    for (const { name, expression } of attributes)
      if (name !== "for_each" || !isRepeated) readWhole(this.flow(expression, names));
    for (const block of blocks) {
      const collection = block.type === "dynamic" ? attributeOf(block, "for_each") : undefined;
      if (collection) this.body(block, new Map(names).set(iteratorName(block), this.iterator(collection, names)));
      else this.body(block, names, false);
    }
  }

  private steps(start: Flow, steps: readonly Step[], names: Names): Flow {
    return steps.reduce((flow, step) => {
      // A splat takes what is no list as a list of one.
      if (step.kind === "splat")
        return collectionOf(this.steps([...flow, ...memberOf(flow, undefined)], step.each, names));
      if (step.kind === "index") readWhole(this.flow(step.key, names));
      return memberOf(flow, stepName(step));
    }, start);
  }

  private reference({ name, steps }: Reference, names: Names): Flow {
    const bound = names.get(name);
    if (bound || (name !== "var" && name !== "local")) return this.steps(bound ?? [], steps, names);
    const own = stepName(steps[0]) ?? "";
    const variable = this.variables.get(own);
    return this.steps(name === "local" ? this.local(own) : variable ? [variable] : [], steps.slice(1), names);
  }

  private function({ name, args, expandsLast }: Call, names: Names): Flow {
    const flows = args.map((arg) => this.flow(arg, names));
    if (expandsLast) flows.push(memberOf(flows.pop() ?? [], undefined));
    const [first = [], , fallback = []] = flows;
    if (name === "lookup") return [...memberOf(first, literalString(args[1])), ...fallback];
    if (name === "one" || name === "element") return memberOf(first, undefined);
    if (KEEPS_MEMBERS.has(name)) return flows.flat();
    if (MOVES_MEMBERS.has(name)) return collectionOf(memberOf(flows.flat(), undefined));
    if (name === "keys") return (memberOf(first, undefined), []);
    return ONLY_ASKS.has(name) ? [] : readWhole(flows.flat());
  }

  private loop({ collection, keyName, valueName, key, value, filter, groups }: For, outer: Names): Flow {
    const names = new Map(outer).set(valueName, memberOf(this.flow(collection, outer), undefined));
    if (keyName) names.set(keyName, []);
    for (const part of [key, filter]) if (part) readWhole(this.flow(part, names));
    const members = collectionOf(this.flow(value, names));
    return groups ? collectionOf(members) : members;
  }

  private flow(node: TemplatePart, names: Names): Flow {
    this.isLost ||= this.depth > MOST_DEPTH;
    if (this.isLost) return [];
    this.depth += 1;
    const flow = this.flowOf(node, names);
    this.depth -= 1;
    return flow.length > 1 ? [...new Set(flow)] : flow;
  }

  private flowOf(node: TemplatePart, names: Names): Flow {
    switch (node.kind) {
      case "reference":
        return this.reference(node, names);
      case "access":
        return this.steps(this.flow(node.target, names), node.steps, names);
      case "wrapped":
        return this.flow(node.inner, names);
      case "call":
        return this.function(node, names);
      case "for":
        return this.loop(node, names);
      case "conditional":
        readWhole(this.flow(node.condition, names));
        return [...this.flow(node.whenTrue, names), ...this.flow(node.whenFalse, names)];
      case "tuple":
        return collectionOf(node.items.flatMap((item) => this.flow(item, names)));
      case "object":
        for (const { key } of node.items) readWhole(this.flow(key, names));
        return [node.items.map(({ key, value }) => [literalString(key), this.flow(value, names)] as const)];
      default: {
        const parts = childrenOf(node);
        const flows = parts.flatMap((part) => this.flow(part, names));
        // `var.x != null` and `var.x == {}` ask only whether it is given.
        return node.kind === "binary" && parts.some(isEmptyLiteral) ? [] : readWhole(flows);
      }
    }
  }
}

function isEmptyLiteral(node: TemplatePart): boolean {
  return node.kind === "literal" ? node.value === null : "items" in node && node.items.length === 0;
}

const known = new WeakMap<ModuleNode | Module, ReadonlyMap<string, Shape>>();

/** What a module, and the modules that it calls, can read of each of its variables. */
export function variableReads(node: ModuleNode): ReadonlyMap<string, Shape> {
  // A module that calls no other reads the same for all its callers.
  const key = node.module.calls.size === 0 ? node.module : node;
  const reads = known.get(key) ?? new Reader(node).variables;
  known.set(key, reads);
  return reads;
}

import type { Block, Expression } from "../hcl/ast.js";
import { attributeOf, expressionsIn, flatSteps, referencesIn } from "../hcl/walk.js";
import { addressOf, stepName } from "./instances/names.js";
import { passedProvider, providerKey } from "./instances/providers.js";
import type { ResourceInstance } from "./instances/resource-instance.js";
import type { ModuleNode, ModuleTree } from "./load/module-tree.js";

/** A declaration at one place in the module tree: `a.b/local.x`. Like Terraform's own graph, it knows no instance keys. */
export type Vertex = string;

// Before anything in a module, and after everything in it.
const START = "(start)";
const END = "(end)";

export function vertexOf(node: ModuleNode, address: string): Vertex {
  return `${node.key}/${address}`;
}

/** Whether it is a variable or a data source, whose value comes from outside the code. */
export function isInput(vertex: Vertex): boolean {
  const address = vertex.slice(vertex.indexOf("/") + 1);
  return address.startsWith("var.") || address.startsWith("data.");
}

export function resourceVertex({ module, resource }: ResourceInstance): Vertex {
  return vertexOf(module.node, resource.address);
}

/** What an expression refers to directly. In `depends_on`, a module stands for all that is in it. */
export function verticesIn(node: ModuleNode, expression: Expression): Vertex[] {
  return referencesIn(expression).map((part) => {
    const child = part.name === "module" ? node.children.get(stepName(part.steps[0]) ?? "") : undefined;
    if (!child) return vertexOf(node, addressOf(part).address);
    const steps = flatSteps(part.steps.slice(1));
    const output = steps.find((step) => step.kind === "attribute")?.name ?? "";
    return vertexOf(child, child.module.outputs.has(output) ? `output.${output}` : END);
  });
}

function verticesInAll(node: ModuleNode, expressions: readonly (Expression | undefined)[]): Vertex[] {
  return expressions.flatMap((expression) => (expression ? verticesIn(node, expression) : []));
}

/** What is declared in a module, and the ends of the modules that it calls. */
function contentsOf(node: ModuleNode): Vertex[] {
  const { locals, outputs, variables, resources, calls } = node.module;
  const named = (prefix: string, names: Iterable<string>): string[] => [...names].map((name) => `${prefix}.${name}`);
  const addresses = [
    ...named("local", locals.keys()),
    ...named("output", outputs.keys()),
    ...named("var", variables.keys()),
    ...named("module", calls.keys()),
    ...resources.map(({ address }) => address),
  ];
  return [
    ...addresses.map((address) => vertexOf(node, address)),
    ...[...node.children.values()].map((child) => vertexOf(child, END)),
  ];
}

/** What a declaration refers to directly. */
function needsOf(node: ModuleNode, address: string): Vertex[] {
  const { module, caller } = node;
  const [kind, name = ""] = address.split(/\.(.*)/s);
  const inBlock = (block: Block | undefined): Vertex[] => (block ? verticesInAll(node, expressionsIn(block)) : []);
  const inCall = (...names: string[]): Vertex[] =>
    caller
      ? verticesInAll(
          caller.node,
          names.map((argument) => attributeOf(caller.call.block, argument)),
        )
      : [];
  switch (kind) {
    case START:
      return caller ? [vertexOf(caller.node, START), ...inCall("depends_on", "count", "for_each")] : [];
    case END:
      return contentsOf(node);
    case "var":
      return inCall(name);
    case "local":
      return verticesInAll(node, [module.locals.get(name)?.expression]);
    case "output":
      return inBlock(module.outputs.get(name));
    case "provider":
      return inBlock(module.providers.get(name));
    case "module":
      return node.children.has(name) ? [] : inBlock(module.calls.get(name)?.block);
  }
  const resource = module.resource(address);
  if (!resource) return [];
  const written = attributeOf(resource.block, "provider");
  const provider = providerVertex(node, (written && providerKey(written)) ?? resource.type.replace(/_.*/, ""));
  return [provider, ...verticesInAll(node, orderingExpressions(resource.block))];
}

/** The order that Terraform keeps between declarations, through locals, variables, outputs and modules. Edges are found on need. */
export class DependencyGraph {
  private readonly nodes: ReadonlyMap<string, ModuleNode>;
  private readonly edges = new Map<Vertex, readonly Vertex[]>();
  /** By vertex: which others are known to come after it, or known not to. */
  private readonly followers = new Map<Vertex, Map<Vertex, boolean>>();

  constructor(tree: ModuleTree) {
    this.nodes = new Map(tree.nodes.map((node) => [node.key, node]));
  }

  /** Whether Terraform finishes `earlier` before it starts `later`. */
  orders(earlier: ResourceInstance, later: ResourceInstance): boolean {
    const [target, start] = [resourceVertex(earlier), resourceVertex(later)];
    const known = this.followers.get(target) ?? new Map<Vertex, boolean>();
    this.followers.set(target, known);
    const cameFrom = new Map<Vertex, Vertex | undefined>([[start, undefined]]);
    for (const vertex of cameFrom.keys()) {
      if (known.get(vertex) === false) continue;
      if (known.get(vertex) || this.needs(vertex).includes(target)) {
        for (let step: Vertex | undefined = vertex; step; step = cameFrom.get(step)) known.set(step, true);
        return true;
      }
      for (const next of this.needs(vertex)) if (!cameFrom.has(next)) cameFrom.set(next, vertex);
    }
    for (const vertex of cameFrom.keys()) known.set(vertex, false);
    return false;
  }

  /** All that Terraform finishes before it starts an instance. */
  before(instance: ResourceInstance): Vertex[] {
    const reached = new Set(this.needs(resourceVertex(instance)));
    for (const vertex of reached) for (const next of this.needs(vertex)) reached.add(next);
    return [...reached];
  }

  /** The vertices and all that their values are computed from: a module's `depends_on` orders, but passes no value. */
  sources(vertices: readonly Vertex[]): ReadonlySet<Vertex> {
    const reached = new Set(vertices);
    for (const vertex of reached) if (!vertex.endsWith(START)) for (const next of this.needs(vertex)) reached.add(next);
    return reached;
  }

  private needs(vertex: Vertex): readonly Vertex[] {
    let needs = this.edges.get(vertex);
    if (!needs) {
      const slash = vertex.indexOf("/");
      const node = this.nodes.get(vertex.slice(0, slash));
      needs = node ? [...new Set([vertexOf(node, START), ...needsOf(node, vertex.slice(slash + 1))])] : [];
      this.edges.set(vertex, needs);
    }
    return needs;
  }
}

/** Terraform 0.11 wrote `depends_on` as strings, which still count. */
function orderingExpressions(block: Block): Expression[] {
  const dependsOn = attributeOf(block, "depends_on");
  const quoted = (dependsOn?.kind === "tuple" ? dependsOn.items : []).flatMap((item): Expression[] => {
    if (item.kind !== "literal") return [];
    const [name = "", ...rest] = String(item.value).split(".");
    return [
      { ...item, kind: "reference", name, steps: rest.map((step) => ({ ...item, kind: "attribute", name: step })) },
    ];
  });
  return [...expressionsIn(block), ...quoted];
}

function providerVertex(node: ModuleNode, key: string): Vertex {
  if (!node.caller || node.module.providers.has(key)) return vertexOf(node, `provider.${key}`);
  const passed = passedProvider(node.caller.call.block, key);
  return providerVertex(node.caller.node, (passed && providerKey(passed)) ?? key);
}

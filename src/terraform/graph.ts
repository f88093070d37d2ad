import type { Block, Expression } from "../hcl/ast.js";
import { attributeOf, expressionsIn, referencesIn } from "../hcl/walk.js";
import { addressOf, stepName } from "./instances/names.js";
import { providerKey } from "./instances/providers.js";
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

export function resourceVertex({ module, resource }: ResourceInstance): Vertex {
  return vertexOf(module.node, resource.address);
}

/** What an expression refers to directly. In `depends_on`, a module stands for all that is in it. */
export function verticesIn(node: ModuleNode, expression: Expression): Vertex[] {
  return referencesIn(expression).map((part) => {
    const child = part.name === "module" ? node.children.get(stepName(part.steps[0]) ?? "") : undefined;
    if (!child) return vertexOf(node, addressOf(part).address);
    const steps = part.steps.slice(1).flatMap((step) => (step.kind === "splat" ? step.each : [step]));
    const output = steps.find((step) => step.kind === "attribute")?.name ?? "";
    return vertexOf(child, child.module.outputs.has(output) ? `output.${output}` : END);
  });
}

/** The order that Terraform keeps between declarations, through locals, variables, outputs and modules. */
export class DependencyGraph {
  private readonly needs = new Map<Vertex, Vertex[]>();
  private readonly neededBy = new Map<Vertex, Vertex[]>();
  private readonly dependents = new Map<Vertex, ReadonlySet<Vertex>>();

  constructor(tree: ModuleTree) {
    for (const node of tree.nodes) this.addModule(node);
  }

  /** Whether Terraform finishes `earlier` before it starts `later`. */
  orders(earlier: ResourceInstance, later: ResourceInstance): boolean {
    const vertex = resourceVertex(earlier);
    let dependents = this.dependents.get(vertex);
    if (!dependents)
      this.dependents.set(
        vertex,
        (dependents = reach(this.neededBy.get(vertex) ?? [], (next) => this.neededBy.get(next))),
      );
    return dependents.has(resourceVertex(later));
  }

  /** The vertices and all that their values are computed from: a module's `depends_on` orders, but passes no value. */
  sources(vertices: readonly Vertex[]): ReadonlySet<Vertex> {
    return reach(vertices, (vertex) => (vertex.endsWith(START) ? undefined : this.needs.get(vertex)));
  }

  private link(from: Vertex, targets: readonly Vertex[]): void {
    for (const to of targets) {
      if (!this.needs.get(from)?.push(to)) this.needs.set(from, [to]);
      if (!this.neededBy.get(to)?.push(from)) this.neededBy.set(to, [from]);
    }
  }

  private addModule(node: ModuleNode): void {
    const { module, caller } = node;
    const declare = (address: string, expressions: readonly (Expression | undefined)[], scope = node): void => {
      const vertex = vertexOf(node, address);
      this.link(vertex, [
        vertexOf(node, START),
        ...expressions.flatMap((part) => (part ? verticesIn(scope, part) : [])),
      ]);
      this.link(vertexOf(node, END), [vertex]);
    };
    for (const [name, { expression }] of module.locals) declare(`local.${name}`, [expression]);
    for (const [name, block] of module.outputs) declare(`output.${name}`, expressionsIn(block));
    for (const [key, block] of module.providers) declare(`provider.${key}`, expressionsIn(block));
    for (const name of module.variables.keys()) {
      declare(`var.${name}`, [caller && attributeOf(caller.call.block, name)], caller?.node);
    }
    for (const { address, block, type } of module.resources) {
      declare(address, orderingExpressions(block));
      const written = attributeOf(block, "provider");
      this.link(vertexOf(node, address), [
        providerVertex(node, (written && providerKey(written)) ?? type.replace(/_.*/, "")),
      ]);
    }
    for (const { name, block } of module.calls.values()) {
      const child = node.children.get(name);
      if (!child) declare(`module.${name}`, expressionsIn(block));
      else {
        const gates = ["depends_on", "count", "for_each"].flatMap((argument) => attributeOf(block, argument) ?? []);
        this.link(vertexOf(child, START), [vertexOf(node, START), ...gates.flatMap((gate) => verticesIn(node, gate))]);
        this.link(vertexOf(child, END), [vertexOf(child, START)]);
        this.link(vertexOf(node, END), [vertexOf(child, END)]);
      }
    }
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
  const passed = attributeOf(node.caller.call.block, "providers");
  const item = passed?.kind === "object" ? passed.items.find((entry) => providerKey(entry.key) === key) : undefined;
  return providerVertex(node.caller.node, (item && providerKey(item.value)) ?? key);
}

function reach(start: readonly Vertex[], edges: (vertex: Vertex) => readonly Vertex[] | undefined): Set<Vertex> {
  const reached = new Set(start);
  for (const vertex of reached) for (const next of edges(vertex) ?? []) reached.add(next);
  return reached;
}

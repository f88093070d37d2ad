import { isInput, resourceVertex, type Vertex, verticesIn } from "../../terraform/graph.js";
import { expressionAt, gateOf, type ModuleNode, type Range, type ResourceInstance, type Value, walk } from "../api.js";

/** The module, at or above a node, that a range is written in. */
function nodeHolding(node: ModuleNode | undefined, range: Range): ModuleNode | undefined {
  return !node || node.module.files.some(({ file }) => file.path === range.file.path)
    ? node
    : nodeHolding(node.caller?.node, range);
}

/** Whether one of an instance's values is computed from another resource, by whatever route. */
export function comesFrom(value: Value, user: ResourceInstance, source: ResourceInstance): boolean {
  const vertices: Vertex[] = [];
  const gate = gateOf(user.resource.block);
  for (let hop: Value | undefined = value; hop; hop = hop.from) {
    const expression = expressionAt(hop.at);
    const node = expression && nodeHolding(user.module.node, expression);
    if (!expression || !node) continue;
    vertices.push(...verticesIn(node, expression));
    walk(expression, (part) => {
      if (gate && part.kind === "reference" && part.name === "each")
        vertices.push(...verticesIn(user.module.node, gate));
    });
  }
  return user.module.configuration.graph.sources(vertices).has(resourceVertex(source));
}

/** Whether a variable or a data source can switch an instance off while `other` stays on. */
export function isGatedOnInput(instance: ResourceInstance, other: ResourceInstance): boolean {
  const shared = new Set(other.module.callers.map(({ call }) => call));
  const gates = [
    { node: instance.module.node, block: instance.resource.block },
    ...instance.module.callers
      .filter(({ call }) => !shared.has(call))
      .map(({ module, call }) => ({ node: module.node, block: call.block })),
  ].flatMap(({ node, block }) => [gateOf(block) ?? []].flat().flatMap((gate) => verticesIn(node, gate)));
  return [...instance.module.configuration.graph.sources(gates)].some(isInput);
}

import { verticesIn } from "../../terraform/graph.js";
import type { ResourceInstance } from "../../terraform/instances/resource-instance.js";

const CONTENT_ARGUMENTS = ["manifest", "yaml_body"];

/** The address of the `http` data source that a resource's manifest is made from, if there is one. */
export function downloadBehind({ module, resource }: ResourceInstance): string | undefined {
  const inputs = resource.block.attributes
    .filter(({ name }) => name === "for_each" || CONTENT_ARGUMENTS.includes(name))
    .flatMap(({ expression }) => verticesIn(module.node, expression));
  return [...module.configuration.graph.sources(inputs)]
    .map((vertex) => vertex.slice(vertex.indexOf("/") + 1))
    .find((address) => address.startsWith("data.http."));
}

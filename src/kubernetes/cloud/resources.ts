import { resourceVertex, verticesIn } from "../../terraform/graph.js";
import type { Configuration } from "../../terraform/instances/configuration.js";
import type { ResourceInstance } from "../../terraform/instances/resource-instance.js";
import { pathOf } from "../../values/terms.js";
import type { Value } from "../../values/value.js";
import { pattern } from "../api/names.js";
import type { Field } from "../model/field.js";
import { fieldIn } from "../sources/resource-owner.js";

/** The arguments of each managed resource of some types. */
export function resourcesOf(configuration: Configuration, ...types: readonly string[]): Field[] {
  return configuration
    .resourceInstances(({ mode, type }) => mode === "resource" && types.includes(type))
    .map((instance) => fieldIn(instance));
}

/** The resource or data source of which a value is an attribute, through any variables, outputs and charts. */
export function sourceOf(configuration: Configuration, value: Value): ResourceInstance | undefined {
  for (let hop: Value | undefined = value; hop; hop = hop.from) {
    const [only, other] = hop.kind === "unknown" ? (hop.parts ?? []) : [];
    if (only && !other) return sourceOf(configuration, only);
    if (hop.kind === "unknown" && hop.choice) {
      // Modules write try(aws_iam_role.this[0].arn, "").
      const sides = [hop.choice.whenTrue, hop.choice.whenFalse].filter(
        (side) => side.kind !== "null" && pattern(side) !== "",
      );
      const [source, ...others] = new Set(sides.map((side) => sourceOf(configuration, side)));
      return others.length === 0 ? source : undefined;
    }
    const read = hop.read ?? pathOf(hop).start.read;
    // Instances whose keys are not known share an address.
    if (read) return read.address.includes("[?]") ? undefined : configuration.instanceAt(read.address);
  }
  return undefined;
}

/** For a message. A downloaded module's `aws_iam_role.this` means nothing to the user without that module. */
export function nameOf({ address, resource, module }: ResourceInstance): string {
  return module.configuration.loader.isDownloaded(module.declarations.directory) ? address : resource.address;
}

/** A module that is not at hand may hold any resource. */
export function hasUnreadModules({ tree }: Configuration): boolean {
  return tree.nodes.some(({ module, children }) => [...module.calls.keys()].some((name) => !children.has(name)));
}

/** Whether a module that is not at hand gets something from a resource. */
export function feedsUnreadModule(instance: ResourceInstance): boolean {
  const { tree, graph } = instance.module.configuration;
  const inputs = tree.nodes.flatMap((node) =>
    [...node.module.calls.values()]
      .filter(({ name }) => !node.children.has(name))
      .flatMap(({ block }) => block.attributes.flatMap(({ expression }) => verticesIn(node, expression))),
  );
  return graph.sources(inputs).has(resourceVertex(instance));
}

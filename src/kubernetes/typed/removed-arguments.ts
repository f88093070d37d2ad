import removedData from "#data/provider/removed-arguments.json" with { type: "json" };
import type { Range } from "../../files/source.js";
import type { Block, Body } from "../../hcl/ast.js";
import { blocksNamed } from "../../terraform/blocks.js";

/** An argument, block or attribute that a release of the provider stopped taking in its old form. */
export interface RemovedArgument {
  /** Terraform names without indexes, as `spec.container.resources.limits`. */
  readonly path: string;
  readonly change: "removed" | "now-attribute" | "now-block" | "now-read-only";
  /** The first release without it. */
  readonly removedIn: string;
}

/** What a resource type, a data source or the block `provider "kubernetes"` has lost since provider 1.13. */
export function removedArguments(mode: "resource" | "data" | "provider", type: string): readonly RemovedArgument[] {
  const data = removedData as Readonly<Record<string, readonly RemovedArgument[]>>;
  return data[`${mode}.${type}`] ?? [];
}

export interface Use {
  readonly range: Range;
  /** Nothing where it is written as an argument. */
  readonly asBlock?: Block;
  /** What holds it. */
  readonly body: Body;
}

/** Where a body has the argument in the form that is gone. */
export function* usesOf(body: Body, removed: RemovedArgument, steps = removed.path.split(".")): Generator<Use> {
  const [name = "", ...rest] = steps;
  const { change } = removed;
  for (const { block, content } of blocksNamed(body, name)) {
    if (rest.length > 0) yield* usesOf(content, removed, rest);
    else if (change === "now-attribute" || change === "removed") yield { range: block.header, asBlock: block, body };
  }
  const attribute = rest.length === 0 && change !== "now-attribute" && body.attributes.find((one) => one.name === name);
  if (attribute) yield { range: attribute.nameRange, body };
}

import { flatSteps } from "../../hcl/walk.js";
import type { Configuration } from "../../terraform/instances/configuration.js";
import type { Resource } from "../../terraform/load/module.js";
import { addressOf, type Expression, expressionsIn, type Place, type Reference, walk } from "../api.js";

/** A reference to an attribute of a resource or data source. */
export interface AttributeRead {
  readonly at: Place;
  readonly resource: Resource;
  /** It stands in one side of a condition, which may never be taken. */
  readonly isConditional: boolean;
}

/** The references in an expression, but for those in `try` and `can`, which expect that they may fail. */
export function unguardedReferences(expression: Expression): { reference: Reference; isConditional: boolean }[] {
  const found: { reference: Reference; isConditional: boolean }[] = [];
  if (expression.kind === "literal") return found;
  let [guardedUntil, conditionalUntil] = [-1, -1];
  walk(expression, (part) => {
    if (part.kind === "call" && /^(try|can)$/.test(part.name)) guardedUntil = Math.max(guardedUntil, part.end);
    if (part.kind === "conditional" || part.kind === "if") conditionalUntil = Math.max(conditionalUntil, part.end);
    if (part.kind === "reference" && part.start >= guardedUntil)
      found.push({ reference: part, isConditional: part.start < conditionalUntil });
  });
  return found;
}

/** The unguarded references that name this attribute. */
export function attributeReads({ tree }: Configuration, attribute: string): AttributeRead[] {
  return tree.nodes.flatMap((node) =>
    node.module.files
      .filter(({ file }) => file.text.includes(attribute))
      .flatMap(expressionsIn)
      .flatMap(unguardedReferences)
      .flatMap(({ reference, isConditional }) => {
        const { address, length } = addressOf(reference);
        const resource = node.module.resource(address);
        const afterName = flatSteps(reference.steps.slice(length));
        const isNamed = afterName.some((step) => step.kind === "attribute" && step.name === attribute);
        return resource && isNamed ? { at: { range: reference, node }, resource, isConditional } : [];
      }),
  );
}

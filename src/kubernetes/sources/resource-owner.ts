import type { Range } from "../../files/source.js";
import type { Expression } from "../../hcl/ast.js";
import { flatSteps } from "../../hcl/walk.js";
import { memoized } from "../../support/memo.js";
import { ignoreChangesOf, preventsDestroy } from "../../terraform/blocks.js";
import { stepName } from "../../terraform/instances/names.js";
import type { ResourceInstance } from "../../terraform/instances/resource-instance.js";
import type { Condition, Marks, Value } from "../../values/value.js";
import { Field } from "../model/field.js";
import type { Lifecycle, Owner } from "../model/owner.js";
import { typedSchema } from "../typed/schema.js";
import { worldOf } from "./world.js";

/** The arguments that hold a manifest's object. */
const WRAPPERS = ["manifest", "object", "yaml_body"];

function stepsIn(path: string): string[] {
  return path.match(/[A-Za-z_*][\w-]*/g) ?? [];
}

/** An entry of `ignore_changes`, which old code has in quotes. */
function ignoredBy(entry: Expression): string[] {
  if (entry.kind === "literal") return stepsIn(String(entry.value));
  if (entry.kind !== "reference") return [];
  const steps = flatSteps(entry.steps).map((step) => stepName(step) ?? "");
  return [entry.name, ...steps.flatMap(stepsIn)];
}

/** A resource or data source, as the owner of what it sends. */
class ResourceOwner implements Owner {
  readonly header: Range;
  readonly when: readonly Condition[];
  readonly marks: Marks | undefined;
  readonly address: string;
  readonly name: string;
  readonly mode: Lifecycle["mode"];
  private knownWorld: string | undefined;
  private knownLifecycle: Lifecycle | undefined;

  constructor(readonly instance: ResourceInstance) {
    this.header = instance.resource.block.header;
    ({ when: this.when, marks: this.marks } = instance.placement);
    this.address = instance.address;
    const { address, mode, type } = instance.resource;
    this.name = address;
    this.mode = mode !== "resource" ? "reads" : typedSchema(mode, type)?.adopts ? "adopts" : "creates";
  }

  /** Worked out on demand: it evaluates providers' settings, which may refer to this very resource. */
  get world(): string {
    return (this.knownWorld ??= worldOf(this.instance));
  }

  get lifecycle(): Lifecycle {
    return (this.knownLifecycle ??= this.readLifecycle());
  }

  private readLifecycle(): Lifecycle {
    const { block } = this.instance.resource;
    const changes = ignoreChangesOf(block);
    const lists = ["computed_fields", "ignore_fields"].map((name) => fieldIn(this.instance).get(name));
    const ignored = [
      ...(changes?.kind === "tuple" ? changes.items.map(ignoredBy) : changes ? [[]] : []),
      ...lists.flatMap((list) => (list.isComplete ? list.items().map(({ text }) => stepsIn(text ?? "*")) : [[]])),
    ].map((steps) => steps.filter((step) => !WRAPPERS.includes(step)));
    return { mode: this.mode, ignored, preventsDestroy: preventsDestroy(block) };
  }
}

export const ownerOf = memoized((instance: ResourceInstance): Owner => new ResourceOwner(instance));

/** The arguments of a resource as they are written, or another value that belongs to it. */
export function fieldIn(instance: ResourceInstance, value: Value = instance.config): Field {
  return new Field(value, ownerOf(instance));
}

/** Whether Terraform's graph puts one owner before another. */
export function comesBefore({ instance: first }: Owner, { instance: second }: Owner): boolean {
  return first !== undefined && second !== undefined && first.module.configuration.graph.orders(first, second);
}

/** Whether two owners are in one instance of a module, or both outside Terraform. */
export function areInOneModule(a: Owner, b: Owner): boolean {
  return a.instance?.module === b.instance?.module;
}

import type { Block } from "../../hcl/ast.js";
import type { ObjectValue, Value } from "../../values/value.js";
import type { Expansion } from "./expansion.js";
import type { ResourceInstance } from "./resource-instance.js";

/** What a plan knows of a configuration. It fills unknowns, and leaves what the source tells. */
export interface Planned {
  /** A variable of the root module. */
  variable(name: string, block: Block): Value | undefined;
  /** The instances of a block, whose address has those of its modules. */
  expansion(address: string, own: Expansion): Expansion;
  /** The arguments of an instance. */
  config(instance: ResourceInstance, own: ObjectValue): ObjectValue;
  /** What a reference to an instance gives. */
  attributes(instance: ResourceInstance, own: Value): Value;
}

import { attributeOf } from "../../hcl/walk.js";
import { copyWith } from "../../values/copy.js";
import { type Condition, type Marks, object, type ObjectValue, type Value } from "../../values/value.js";
import type { Scope } from "../evaluate/scope.js";
import type { Resource } from "../load/module.js";
import { argumentsOf } from "./body.js";
import type { ModuleInstance } from "./module-instance.js";
import { cycleAt, Once } from "./once.js";
import { providerOf, type ProviderUse } from "./providers.js";

export interface Placement {
  /** `[0]`, `["a"]`, or nothing. */
  readonly suffix: string;
  readonly key: Value | undefined;
  /** It exists only when all of these hold, those of the modules around it included. */
  readonly when: readonly Condition[];
  /** The defaults and secrets that decide whether it exists. */
  readonly marks: Marks | undefined;
}

export class ResourceInstance {
  readonly address: string;
  readonly memos = new Map<object, unknown>();
  private readonly computed = new Once<Value>();

  constructor(
    readonly module: ModuleInstance,
    readonly resource: Resource,
    readonly placement: Placement,
    readonly scope: Scope,
  ) {
    this.address = module.prefix + resource.address + placement.suffix;
  }

  /** The block's arguments, evaluated. */
  get config(): ObjectValue {
    const value = this.computed.get("config", () => {
      const own = argumentsOf(this.resource.block, this.scope, this.module.prefix);
      return this.module.configuration.plan?.config(this, own) ?? own;
    });
    if (value?.kind === "object") return value;
    cycleAt(this.scope.run, this.resource.block.header, this.resource.address);
    return object(new Map(), "object", true);
  }

  /** What a reference to it gives. Attributes that its provider's model does not tell are symbols. */
  get value(): Value {
    const { address, resource, scope } = this;
    const value = this.computed.get("value", () => {
      const attributes = this.module.configuration.providers.attributes(this);
      // Instances whose keys are merely unknown share an address, which then names no one value.
      const symbol = address.includes("[?]") ? undefined : address;
      const whole: Value = attributes
        ? copyWith(attributes, { extent: "open", symbol })
        : { kind: "unknown", symbol, term: { kind: "resource", type: resource.type } };
      const known = this.module.configuration.plan?.attributes(this, whole) ?? whole;
      return copyWith(known, { at: resource.block.header, read: { address, path: [] } });
    });
    return value ?? cycleAt(scope.run, resource.block.header, resource.address);
  }

  get provider(): ProviderUse {
    const [implied = ""] = this.resource.type.split("_", 1);
    return providerOf(this.module, attributeOf(this.resource.block, "provider"), implied, this.scope);
  }
}

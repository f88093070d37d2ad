import type { Range } from "../../files/source.js";
import type { Block } from "../../hcl/ast.js";
import { attributeOf } from "../../hcl/walk.js";
import { LimitError, LIMITS } from "../../support/limits.js";
import { joinMarks, marked, SENSITIVE } from "../../values/marks.js";
import type { Element } from "../../values/members.js";
import { unnamedCondition } from "../../values/conditions.js";
import { type Condition, unknown, type Value } from "../../values/value.js";
import { isSet } from "../blocks.js";
import { evaluate } from "../evaluate/evaluate.js";
import type { Scope } from "../evaluate/scope.js";
import type { ModuleNode } from "../load/module-tree.js";
import type { Module, ModuleCall, Resource } from "../load/module.js";
import type { Configuration } from "./configuration.js";
import { expand, type Expansion, instanceScope, keySuffix } from "./expansion.js";
import { InstanceSet } from "./instance-set.js";
import { resolveName } from "./names.js";
import { cycleAt, Once } from "./once.js";
import { type Placement, ResourceInstance } from "./resource-instance.js";
import { variableValue } from "./variables.js";

export interface Caller {
  readonly module: ModuleInstance;
  readonly call: ModuleCall;
  /** Where the call's arguments are evaluated. */
  readonly scope: Scope;
}

const AT_ROOT: Placement = { suffix: "", key: undefined, when: [], marks: undefined };

/** A module with one set of inputs. Everything in it is evaluated on first use, and once. */
export class ModuleInstance {
  /** `module.a["x"].`, to put before an address; empty for the root. */
  readonly prefix: string;
  readonly declarations: Module;
  readonly scope: Scope;
  private readonly values = new Once<Value>();
  private readonly resourceSets = new Once<InstanceSet<ResourceInstance>>();
  private readonly childSets = new Once<InstanceSet<ModuleInstance>>();

  constructor(
    readonly configuration: Configuration,
    readonly node: ModuleNode,
    readonly caller?: Caller,
    readonly placement = AT_ROOT,
  ) {
    this.prefix = caller ? `${caller.module.prefix}module.${caller.call.name}${placement.suffix}.` : "";
    this.declarations = node.module;
    this.scope = { run: configuration.run, resolve: (reference, scope) => resolveName(this, reference, scope) };
  }

  /** The calls that lead here, the innermost first. */
  get callers(): Caller[] {
    return this.caller ? [this.caller, ...this.caller.module.callers] : [];
  }

  variable(name: string): Value | undefined {
    const block = this.declarations.variables.get(name);
    return block && this.once(`var.${name}`, block.header, () => variableValue(this, name, block));
  }

  /** Nothing unless something has asked for it already. */
  evaluatedVariable(name: string): Value | undefined {
    return this.values.peek(`var.${name}`);
  }

  local(name: string): Value | undefined {
    const local = this.declarations.locals.get(name);
    return local && this.once(`local.${name}`, local.nameRange, () => evaluate(local.expression, this.scope));
  }

  output(name: string): Value | undefined {
    const block = this.declarations.outputs.get(name);
    const expression = block && attributeOf(block, "value");
    if (!block || !expression) return undefined;
    const marks = isSet(block, "sensitive", true) ? SENSITIVE : undefined;
    return this.once(`output.${name}`, block.header, () => marked(evaluate(expression, this.scope), marks));
  }

  /** Nothing while its own `count` or `for_each` is being evaluated. */
  instances(resource: Resource): InstanceSet<ResourceInstance> | undefined {
    return this.resourceSets.get(resource, () =>
      this.instanceSet<ResourceInstance>(resource.block, resource.address, (placement, scope, standsFor) => {
        const instance = new ResourceInstance(this, resource, placement, scope);
        this.configuration.register(instance.address, standsFor ?? instance);
        return instance;
      }),
    );
  }

  /** Nothing for a call that cannot be followed. */
  children(call: ModuleCall): InstanceSet<ModuleInstance> | undefined {
    const { configuration } = this;
    const node = this.node.children.get(call.name);
    if (!node) return undefined;
    return this.childSets.get(call, () =>
      this.instanceSet(call.block, `module.${call.name}`, (placement, scope) => {
        configuration.moduleInstanceCount += 1;
        if (configuration.moduleInstanceCount > LIMITS.moduleInstances) {
          throw new LimitError("the number of module instances under one root", LIMITS.moduleInstances);
        }
        return new ModuleInstance(configuration, node, { module: this, call, scope }, placement);
      }),
    );
  }

  private instanceSet<T>(
    block: Block,
    address: string,
    make: (placement: Placement, scope: Scope, standsFor?: T) => T,
  ): InstanceSet<T> {
    const own = expand(block, this.scope, this.prefix);
    const expansion = own && (this.configuration.plan?.expansion(this.prefix + address, own) ?? own);
    // Of two blocks with one address, at most one is meant.
    const repeated = this.declarations.repeated.has(address) ? [unnamedCondition()] : [];
    return new InstanceSet<T>(this.prefix + address, expansion, (element, standsFor) => {
      this.scope.run.spend(1);
      const scope = expansion && element ? instanceScope(this.scope, expansion, element) : this.scope;
      return make(this.place(expansion, element, repeated), scope, standsFor);
    });
  }

  private place(
    expansion: Expansion | undefined,
    element: Element | undefined,
    extra: readonly Condition[],
  ): Placement {
    const key = expansion?.kind === "enabled" ? undefined : element?.key;
    return {
      suffix: key ? keySuffix(key, this.configuration.hiddenKeys) : "",
      key,
      when: [...this.placement.when, ...(element?.when ?? []), ...extra],
      marks: joinMarks(this.placement.marks, expansion?.marks),
    };
  }

  private once(address: string, at: Range, compute: () => Value): Value {
    if (this.declarations.repeated.has(address)) return unknown(`${address} is declared twice`);
    const { run } = this.scope;
    return this.values.get(address, () => run.settle(at, compute)) ?? cycleAt(run, at, address);
  }
}

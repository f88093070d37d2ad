import type { Block } from "../../hcl/ast.js";
import { LimitError } from "../../support/limits.js";
import { copyWith } from "../../values/copy.js";
import { withCredentialsMarked } from "../../values/credentials.js";
import { marked, SENSITIVE } from "../../values/marks.js";
import { member } from "../../values/members.js";
import {
  isPrimitive,
  isWhollyKnown,
  number,
  object,
  type ObjectValue,
  string,
  type Value,
} from "../../values/value.js";
import { ignoredPaths, isSet } from "../blocks.js";
import { elementFor, type Expansion } from "../instances/expansion.js";
import type { Planned } from "../instances/planned.js";
import type { ResourceInstance } from "../instances/resource-instance.js";
import { filledObject } from "./fill.js";
import { at, type InstanceKey, type Plan, type PlannedInstance } from "./plan-file.js";
import { keysOf, partOf, toValue } from "./to-value.js";

/** Older plans do not mark what only a provider's schema calls sensitive. Of such types, just these attributes are shown. */
const HOLDS_SECRETS = /secret|password|private_key|credential|token|^aws_ssm_parameter$/;
const NAMES_IT = /^(name|arn|metadata|namespace|type)$/;
/** A plan does not say which outputs of another state are sensitive. */
const OUTPUTS: Readonly<Record<string, string>> = { terraform_remote_state: "outputs", tfe_outputs: "values" };

function mayBeSecret(type: string, attribute: string): boolean {
  return HOLDS_SECRETS.test(type) ? !NAMES_IT.test(attribute) : OUTPUTS[type] === attribute;
}

/** One attribute of a plan may be larger than any value that we keep. */
function orIfTooLarge<T>(own: T, compute: () => T): T {
  try {
    return compute();
  } catch (error) {
    if (error instanceof LimitError) return own;
    throw error;
  }
}

/** Gives the evaluator the values of a plan. */
export class PlanValues implements Planned {
  constructor(private readonly plan: Plan) {}

  variable(name: string, block: Block): Value | undefined {
    const value = at(at(this.plan.variables, name), "value");
    if (value === undefined || isSet(block, "ephemeral", true)) return undefined;
    const given = toValue({ value }, { place: block.header, isTypedLater: true });
    return member(withCredentialsMarked(object(new Map([[name, given]]))), string(name));
  }

  expansion(address: string, own: Expansion): Expansion {
    const { resources, moduleKeys, isComplete } = this.plan;
    const isCertain =
      !own.isOpen && own.elements.every(({ key, when }) => !when && (key.kind === "null" || isPrimitive(key)));
    if (isCertain || isComplete === false) return own;
    const isModule = /(^|\.)module\.[\w-]+$/.test(address);
    const keys = [...((isModule ? moduleKeys : resources).get(address)?.keys() ?? [])];
    if (keys.length === 0 && (isModule || !isComplete)) return own;
    const elements = keys.flatMap((planned) => {
      if (planned === undefined) return own.kind === "enabled" ? own.elements : [];
      const [only, other] = own.elements.filter(({ key }) => isPrimitive(key) && key.value === planned);
      const key = marked(typeof planned === "string" ? string(planned) : number(planned), own.marks);
      return only && !other ? only : elementFor(own, key);
    });
    const isOpen = isModule && own.isOpen;
    return { ...own, isOpen, elements: elements.map((element) => ({ ...element, when: undefined })) };
  }

  config(instance: ResourceInstance, own: ObjectValue): ObjectValue {
    const planned = isWhollyKnown(own) ? undefined : this.plannedFor(instance);
    if (!planned) return own;
    const ignored = planned.isNew ? [] : ignoredPaths(instance.resource.block);
    return orIfTooLarge(own, () => filledObject(own, planned, ignored));
  }

  attributes(instance: ResourceInstance, own: Value): Value {
    const planned = this.plannedFor(instance);
    if (!planned || (own.kind !== "object" && own.kind !== "unknown")) return own;
    const modelled = own.kind === "object" ? own.entries : new Map<string, Value>();
    const added = keysOf(planned)
      // What a provider's model tells leads back to the source.
      .filter((key) => (!modelled.has(key) && partOf(planned, key).unknown !== true) || own.kind === "unknown")
      .map((key): [string, Value] => {
        const symbol = (): Value => member(own, string(key));
        const value = orIfTooLarge(undefined, () => toValue(partOf(planned, key), {}, symbol)) ?? symbol();
        return [key, mayBeSecret(instance.resource.type, key) ? marked(value, SENSITIVE) : value];
      });
    return orIfTooLarge<Value>(own, () => {
      const hidden = withCredentialsMarked(object(new Map(added)));
      const entries = new Map([...modelled, ...(hidden.kind === "object" ? hidden.entries : [])]);
      return copyWith(object(entries, "object", true), { symbol: own.symbol });
    });
  }

  private plannedFor({ module, resource, placement: { key } }: ResourceInstance): PlannedInstance | undefined {
    if (key && key.kind !== "string" && key.kind !== "number") return undefined;
    return this.plan.resources.get(module.prefix + resource.address)?.get(key?.value satisfies InstanceKey)?.();
  }
}

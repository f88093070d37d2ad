import { fullDigestOf } from "../../support/digest.js";

export type Json = null | boolean | number | string | readonly Json[] | JsonObject;
export interface JsonObject {
  readonly [key: string]: Json | undefined;
}

/** A value in a plan. The two masks have its shape, and are `true` where a part is unknown or sensitive. */
export interface PlannedValue {
  readonly value: Json | undefined;
  readonly unknown?: Json;
  readonly sensitive?: Json;
}

export interface PlannedInstance extends PlannedValue {
  /** It does not exist yet, so no value comes from the state. */
  readonly isNew: boolean;
}

/** Nothing for a block without `count` or `for_each`. */
export type InstanceKey = string | number | undefined;

/** The parts of `terraform show -json` that we use. */
export interface Plan {
  readonly digest: string;
  readonly variables: JsonObject;
  /** The root module's code, as Terraform describes it. */
  readonly code: JsonObject;
  /** By the address of the block, as `module.a["x"].aws_vpc.main`. */
  readonly resources: ReadonlyMap<string, ReadonlyMap<InstanceKey, PlannedInstance>>;
  /** By the address of the call. Only instances that hold a resource show in a plan. */
  readonly moduleKeys: ReadonlyMap<string, ReadonlySet<InstanceKey>>;
  /** Whether it lists every instance. OpenTofu and older releases of Terraform do not say. */
  readonly isComplete: boolean | undefined;
}

/** The file is no plan that we can use. The message has the cause and the cure, and quotes nothing. */
export class PlanError extends Error {}

const SHOW = 'write one with "terraform plan -out=tfplan" and "terraform show -json tfplan > plan.json"';
const MODULE_STEP = /(module\.[^.[]+)(?:\[(\d+|"(?:\\.|[^"\\])*")\])?\.?/gy;

export function isObject(json: Json | undefined): json is JsonObject {
  return typeof json === "object" && json !== null && !Array.isArray(json);
}

/** A member of an object, whatever its name. */
export function at(json: Json | undefined, key: string): Json | undefined {
  return isObject(json) && Object.hasOwn(json, key) ? json[key] : undefined;
}

export function itemsOf(json: Json | undefined): readonly Json[] {
  return Array.isArray(json) ? (json as readonly Json[]) : [];
}

function keyOf(json: Json | undefined): InstanceKey {
  return typeof json === "string" || typeof json === "number" ? json : undefined;
}

function keyInAddress(text: string): InstanceKey {
  try {
    return keyOf(JSON.parse(text.replace(/([$%])\1\{/g, "$1{")) as Json);
  } catch {
    return text;
  }
}

class Index {
  readonly resources = new Map<string, Map<InstanceKey, PlannedInstance>>();
  readonly moduleKeys = new Map<string, Set<InstanceKey>>();

  add(module: Json | undefined, entry: Json, instance: PlannedInstance): void {
    const name = [at(entry, "mode") === "data" ? "data" : [], at(entry, "type"), at(entry, "name")].flat().join(".");
    const address = this.prefixOf(typeof module === "string" ? module : "") + name;
    const instances = this.resources.get(address) ?? new Map<InstanceKey, PlannedInstance>();
    this.resources.set(address, instances.set(keyOf(at(entry, "index")), instance));
  }

  /** The data sources that were read while planning are only in the state that the plan starts from. */
  addDataSources(top: Json | undefined): void {
    const modules = [top];
    for (const module of modules) {
      for (const child of itemsOf(at(module, "child_modules"))) modules.push(child);
      for (const entry of itemsOf(at(module, "resources")).filter((each) => at(each, "mode") === "data")) {
        const instance = { value: at(entry, "values"), sensitive: at(entry, "sensitive_values"), isNew: true };
        this.add(at(module, "address"), entry, instance);
      }
    }
  }

  addChange(entry: Json): void {
    const change = at(entry, "change");
    const value = at(change, "after");
    if (!isObject(value) || at(entry, "deposed") !== undefined) return;
    const [unknown, sensitive] = [at(change, "after_unknown"), at(change, "after_sensitive")];
    this.add(at(entry, "module_address"), entry, { value, unknown, sensitive, isNew: !isObject(at(change, "before")) });
  }

  /** A module's address as our instances spell it. */
  private prefixOf(address: string): string {
    let prefix = "";
    for (const [, call = "", written] of address.matchAll(MODULE_STEP)) {
      const key = written === undefined ? undefined : keyInAddress(written);
      this.moduleKeys.set(prefix + call, (this.moduleKeys.get(prefix + call) ?? new Set<InstanceKey>()).add(key));
      prefix += `${call}${key === undefined ? "" : `[${JSON.stringify(key)}]`}.`;
    }
    return prefix;
  }
}

function parsed(bytes: Uint8Array): Json {
  const [first, second] = bytes;
  if (first === 0x50 && second === 0x4b)
    throw new PlanError('it is a binary plan; convert it with "terraform show -json FILE > plan.json"');
  // PowerShell writes UTF-16 for `>`.
  const text = new TextDecoder(first === 0xff && second === 0xfe ? "utf-16le" : "utf-8").decode(bytes);
  try {
    return JSON.parse(text) as Json;
  } catch {
    // The parser's message would quote the file.
    if (text.startsWith('{"@level"')) throw new PlanError(`it is the log of "terraform plan -json"; ${SHOW}`);
    throw new PlanError(`it is not JSON, or is cut short; ${SHOW}`);
  }
}

/** Throws a `PlanError`. */
export function parsePlan(bytes: Uint8Array): Plan {
  const json = parsed(bytes);
  const [format, code] = [at(json, "format_version"), at(at(json, "configuration"), "root_module")];
  if (at(json, "encrypted_data") !== undefined)
    throw new PlanError('it is an encrypted plan or state; convert a plan with "tofu show -json FILE > plan.json"');
  if (!isObject(code)) {
    const isState = at(json, "lineage") !== undefined || (format !== undefined && !at(json, "planned_values"));
    throw new PlanError(`it is ${isState ? "a state, and not a plan" : "not a plan"}; ${SHOW}`);
  }
  if (typeof format !== "string" || !/^[01]\.\d+$/.test(format))
    throw new PlanError("its format_version is not 0.x or 1.x; upgrade tfkubelint");
  const index = new Index();
  index.addDataSources(at(at(at(json, "prior_state"), "values"), "root_module"));
  for (const entry of itemsOf(at(json, "resource_changes"))) index.addChange(entry);
  const [variables, complete] = [at(json, "variables"), at(json, "complete")];
  return {
    digest: fullDigestOf(bytes),
    variables: isObject(variables) ? variables : {},
    code,
    resources: index.resources,
    moduleKeys: index.moduleKeys,
    isComplete: at(json, "errored") === true ? false : typeof complete === "boolean" ? complete : undefined,
  };
}

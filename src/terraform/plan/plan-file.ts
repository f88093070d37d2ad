import { fullDigestOf } from "../../support/digest.js";
import { LIMITS } from "../../support/limits.js";
import { JsonSlice } from "./json-slice.js";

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
  /** By the address of the block, as `module.a["x"].aws_vpc.main`. Each is parsed when it is asked for. */
  readonly resources: ReadonlyMap<string, ReadonlyMap<InstanceKey, () => PlannedInstance>>;
  /** By the address of the call. Only instances that hold a resource show in a plan. */
  readonly moduleKeys: ReadonlyMap<string, ReadonlySet<InstanceKey>>;
  /** Whether it lists every instance. OpenTofu and older releases of Terraform do not say. */
  readonly isComplete: boolean | undefined;
}

/** The file is no plan that we can use. The message has the cause and the cure, and quotes nothing. */
class PlanError extends Error {}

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

function jsonOf(slice: JsonSlice | undefined): Json | undefined {
  return slice?.parse() as Json | undefined;
}

function changeIn(entry: Json | undefined): PlannedInstance {
  const change = at(entry, "change");
  const [unknown, sensitive] = [at(change, "after_unknown"), at(change, "after_sensitive")];
  return { value: at(change, "after"), unknown, sensitive, isNew: !isObject(at(change, "before")) };
}

function dataIn(entry: Json | undefined): PlannedInstance {
  return { value: at(entry, "values"), sensitive: at(entry, "sensitive_values"), isNew: true };
}

/** Made apart from the parsed entry, so that it does not keep that in memory. */
function later(slice: JsonSlice, read: typeof changeIn): () => PlannedInstance {
  return () => read(jsonOf(slice));
}

class Index {
  readonly resources = new Map<string, Map<InstanceKey, () => PlannedInstance>>();
  readonly moduleKeys = new Map<string, Set<InstanceKey>>();

  /** The data sources that were read while planning are only in the state that the plan starts from. */
  addDataSources(module: JsonSlice | undefined, depth = 0): void {
    const members = depth <= LIMITS.moduleDepth ? module?.members() : undefined;
    const address = jsonOf(members?.get("address"));
    for (const slice of members?.get("resources")?.items() ?? [])
      if (jsonOf(slice.members().get("mode")) === "data") this.add(address, jsonOf(slice), slice, dataIn);
    for (const child of members?.get("child_modules")?.items() ?? []) this.addDataSources(child, depth + 1);
  }

  addChange(slice: JsonSlice): void {
    const entry = jsonOf(slice);
    if (isObject(changeIn(entry).value) && at(entry, "deposed") === undefined)
      this.add(at(entry, "module_address"), entry, slice, changeIn);
  }

  private add(module: Json | undefined, entry: Json | undefined, slice: JsonSlice, read: typeof changeIn): void {
    const name = [at(entry, "mode") === "data" ? "data" : [], at(entry, "type"), at(entry, "name")].flat().join(".");
    const address = this.prefixOf(typeof module === "string" ? module : "") + name;
    const instances = this.resources.get(address) ?? new Map<InstanceKey, () => PlannedInstance>();
    this.resources.set(address, instances.set(keyOf(at(entry, "index")), later(slice, read)));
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

/** PowerShell writes UTF-16, or a byte order mark, for `>`. */
function asUtf8(given: Uint8Array): Buffer {
  const bytes = Buffer.from(given.buffer, given.byteOffset, given.length);
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return Buffer.from(bytes.toString("utf16le", 2));
  return bytes.toString("hex", 0, 3) === "efbbbf" ? bytes.subarray(3) : bytes;
}

function planIn(bytes: Buffer): Plan {
  const top = new JsonSlice(bytes).members();
  if (top.has("@level")) throw new PlanError(`it is the log of "terraform plan -json"; ${SHOW}`);
  if (top.has("encrypted_data"))
    throw new PlanError('it is an encrypted plan or state; convert a plan with "tofu show -json FILE > plan.json"');
  const [format, code] = [jsonOf(top.get("format_version")), at(jsonOf(top.get("configuration")), "root_module")];
  if (!isObject(code)) {
    const isState = top.has("lineage") || (format !== undefined && !top.has("planned_values"));
    throw new PlanError(`it is ${isState ? "a state, and not a plan" : "not a plan in JSON"}; ${SHOW}`);
  }
  if (typeof format !== "string" || !/^[01]\.\d+$/.test(format))
    throw new PlanError("its format_version is not 0.x or 1.x; upgrade tfkubelint");
  const index = new Index();
  index.addDataSources(top.get("prior_state")?.members().get("values")?.members().get("root_module"));
  for (const entry of top.get("resource_changes")?.items() ?? []) index.addChange(entry);
  const [variables, complete, errored] = ["variables", "complete", "errored"].map((key) => jsonOf(top.get(key)));
  return {
    digest: fullDigestOf(bytes),
    variables: isObject(variables) ? variables : {},
    code,
    resources: index.resources,
    moduleKeys: index.moduleKeys,
    isComplete: errored === true ? false : typeof complete === "boolean" ? complete : undefined,
  };
}

/** Throws a `PlanError`. */
export function parsePlan(bytes: Uint8Array): Plan {
  if (bytes[0] === 0x50 && bytes[1] === 0x4b)
    throw new PlanError('it is a binary plan; convert it with "terraform show -json FILE > plan.json"');
  try {
    return planIn(asUtf8(bytes));
  } catch (error) {
    // The parser's message would quote the file.
    throw error instanceof SyntaxError ? new PlanError(`it is not JSON, or is cut short; ${SHOW}`) : error;
  }
}

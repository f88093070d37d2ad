import type { ApiObject } from "../lab/discovery.js";

type Json = Readonly<Record<string, unknown>>;

export interface Comparison {
  /** The number of scalars that were compared. */
  fields: number;
  readonly differences: string[];
}

/** Lists that the provider holds as sets, and so sends in an order of its own. */
const UNORDERED = /\.(externalIPs|loadBalancerSourceRanges|mountOptions|accessModes|values|namespaces|usages)$/;

/** `render` masks these values, so only the keys can be compared. */
const MASKED = /^Secret\.data\./;

function isJson(value: unknown): value is Json {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The server leaves out what is zero, false or empty. */
function isZero(value: unknown): boolean {
  return isJson(value) ? Object.values(value).every(isZero) : !value;
}

function compare(ours: unknown, theirs: unknown, path: string, result: Comparison): void {
  if (isJson(ours) && isJson(theirs)) {
    for (const [field, value] of Object.entries(ours)) compare(value, theirs[field], `${path}.${field}`, result);
  } else if (Array.isArray(ours) && Array.isArray(theirs) && ours.length === theirs.length) {
    const [a, b] = UNORDERED.test(path) ? [ours.toSorted(), theirs.toSorted()] : [ours, theirs];
    a.forEach((item, index) => compare(item, b[index], `${path}[${index}]`, result));
  } else {
    result.fields += 1;
    if (theirs === undefined ? isZero(ours) : ours === theirs || MASKED.test(path)) return;
    result.differences.push(`${path} is ${JSON.stringify(ours)}, and the server has ${JSON.stringify(theirs)}`);
  }
}

/** The server merges a Secret's `stringData` into its `data`. */
function asStored(manifest: Json): Json {
  const { stringData, data, ...rest } = manifest;
  return isJson(stringData) ? { ...rest, data: { ...(isJson(data) && data), ...stringData } } : manifest;
}

/** Holds every field of the rendered objects to what the server stored. The server may have added more. */
export function compareObjects(
  rendered: readonly { readonly address: string; readonly manifest: unknown }[],
  stored: Readonly<Record<string, ApiObject>>,
): Comparison {
  const total: Comparison = { fields: 0, differences: [] };
  for (const [address, object] of Object.entries(stored)) {
    const manifest = rendered.find((candidate) => candidate.address === address)?.manifest;
    const result: Comparison = { fields: 0, differences: [] };
    if (isJson(manifest)) compare(asStored(manifest), object, object.kind, result);
    else result.differences.push("it was not rendered");
    total.fields += result.fields;
    total.differences.push(...result.differences.map((difference) => `${address}: ${difference}`));
  }
  return total;
}

import { Context } from "../data/context.js";
import { type Data, Dict, type Text } from "../data/data.js";
import { sourceOf } from "../data/trace.js";

/** No default is as deep, and a template can put a map inside itself. */
const DEEPEST = 40;

/** Helm's own objects are the same in every run, and what is read of a context is watched. */
function isFixed(data: Dict): boolean {
  return data instanceof Context || data.type?.isStruct === true || data.type?.encoded !== undefined;
}

function printOf(data: Data, names: readonly Text[], depth: number): string | undefined {
  if (typeof data === "string") return `${data.length}"${data}`;
  if (typeof data !== "object" || data === null) return `${typeof data} ${Object.is(data, -0) ? "-0" : String(data)}`;
  if (data instanceof Dict && isFixed(data)) return data.type?.name ?? "context";
  if (!(data instanceof Dict || Array.isArray(data))) {
    const index = names.indexOf(data as Text);
    return index < 0 ? undefined : `name ${index}`;
  }
  if (depth > DEEPEST || sourceOf(data) || (data instanceof Dict && (!data.isExact || data.deleted))) return undefined;
  let print = data instanceof Dict ? "{" : "[";
  for (const [key, member] of data.entries()) {
    const inner = printOf(member, names, depth + 1);
    if (inner === undefined) return undefined;
    print += `${JSON.stringify(key)}${inner},`;
  }
  return `${print}}`;
}

/**
 * A text that differs whenever the data at a path does. Nothing if any of it is unknown or is the user's, but for the
 * `names` of the release and its namespace.
 */
export function readingAt(context: Context, path: readonly string[], names: readonly Text[]): string | undefined {
  let data = context.peek(path[0] as string);
  for (let index = 1; index < path.length && data instanceof Dict; index += 1) {
    const field = path[index] as string;
    if (isFixed(data) || data.type?.methods?.has(field)) break;
    data = data.member(field);
  }
  return printOf(data, names, 0);
}

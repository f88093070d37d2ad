import type { Range } from "../files/source.js";
import { deepMarks } from "../values/marks.js";
import { isPrimitive, type ObjectValue, type Value } from "../values/value.js";
import type { Run } from "./evaluate/run.js";

export const WORKSPACE_SYMBOL = "terraform.workspace";

const NAME = /^[A-Za-z0-9][\w.-]{0,89}$/;
/** In a map by workspace, such a key holds what the others have in common. */
const SHARED_KEY = /^(all|base|common|defaults|global|shared)$/i;

export interface NamedWorkspace {
  readonly name: string;
  /** As the code writes it, which may be without the prefix that all its workspaces have. */
  readonly written: string;
  readonly at: Range;
}

function textOf(value: Value | undefined): string | undefined {
  return value?.kind === "string" && !value.marks?.sensitive ? value.value : undefined;
}

/** What a function would have to be given, to give `result`. */
function argumentFor(name: string, [, second, third]: readonly Value[], result: string): string | undefined {
  if (name === "lower") return result === result.toLowerCase() ? result : undefined;
  if (name === "tostring" || name === "trimspace") return result;
  const affix = textOf(second);
  if (affix === undefined) return undefined;
  const isRemoved = name === "replace" && textOf(third) === "";
  if (name === "trimprefix" || (isRemoved && /^\w.*[-_.]$/.test(affix))) return affix + result;
  return name === "trimsuffix" || (isRemoved && /^[-_.]/.test(affix)) ? result + affix : undefined;
}

/** The workspace in which an unknown is this text, if it is made from the workspace's name in a way that can be undone. */
function workspaceFor(value: Value | undefined, text: string): string | undefined {
  if (value?.kind !== "unknown") return undefined;
  if (value.symbol === WORKSPACE_SYMBOL) return text;
  const { choice, parts, term } = value;
  if (choice) return workspaceFor(choice.whenTrue, text) ?? workspaceFor(choice.whenFalse, text);
  if (parts) {
    const [hole, ...others] = parts.filter(({ kind }) => kind === "unknown");
    const [before = "", after = ""] = [parts[0], parts.at(-1)].map(textOf);
    const fits = others.length === 0 && text.startsWith(before) && text.endsWith(after);
    return fits ? workspaceFor(hole, text.slice(before.length, text.length - after.length)) : undefined;
  }
  const argument = term?.kind === "call" ? argumentFor(term.name, term.operands, text) : undefined;
  return argument === undefined || term?.kind !== "call" ? undefined : workspaceFor(term.operands[0], argument);
}

/** Whether `default` holds what each workspace's settings are merged into. Then they set other keys than it does. */
function hasBase({ entries }: ObjectValue): boolean {
  const keysOf = (value: Value): string => (value.kind === "object" ? [...value.entries.keys()].sort().join() : "");
  const base = entries.get("default");
  return (
    base?.kind === "object" &&
    [...entries.values()].some((one) => one.kind === "object" && keysOf(one) !== keysOf(base))
  );
}

/** The keys of a map, the items of a list, or one text, each with its place. */
function textsIn(value: Value, at: Range): [text: string, at: Range][] {
  if (value.marks?.sensitive) return [];
  if (value.kind === "object") {
    const entries = [...value.entries].filter(([key]) => key !== "default" || !hasBase(value));
    // Beside the settings of each workspace, a plain value is one that all of them share.
    const hasSettings = entries.some(([, { kind }]) => kind === "object");
    return entries.flatMap(([key, member]) => (hasSettings && isPrimitive(member) ? [] : [[key, member.key ?? at]]));
  }
  if (value.kind === "list") return deepMarks(value)?.sensitive ? [] : value.items.flatMap((item) => textsIn(item, at));
  return value.kind === "string" ? [[value.value, at]] : [];
}

/** The workspaces that the expressions evaluated so far name, in the files that count. */
export function workspacesNamedIn({ choices }: Run, counts: (file: string) => boolean): NamedWorkspace[] {
  const found = new Map<string, NamedWorkspace>();
  const keys = new Set<string>();
  for (const { at: place, chooser, among } of choices ?? []) {
    if (!counts(place.file.path)) continue;
    for (const [written, at] of textsIn(among, place)) {
      const name = NAME.test(written) && !SHARED_KEY.test(written) ? workspaceFor(chooser, written) : undefined;
      if (name === undefined || !NAME.test(name)) continue;
      if (among.kind === "object") keys.add(name);
      if (!found.has(name)) found.set(name, { name, written, at });
    }
  }
  // Code that has no values for it compares with "default" only to refuse it, or to take another's.
  if (keys.size > 0 && !keys.has("default")) found.delete("default");
  return [...found.values()];
}

import type { ApiObject } from "../lab/discovery.js";

/** An object with one field changed. */
export interface Mutant {
  readonly object: ApiObject;
  /** Which object, and which field. */
  readonly place: string;
  /** What was done to it. */
  readonly action: string;
  /** Both together. Equal changes have equal words. */
  readonly change: string;
}

type Path = readonly (string | number)[];
/** Gives the new value of a field. `undefined` removes the field. */
type Mutation = (value: never) => unknown;

function firstKeyAs(rename: (key: string) => string): (value: object) => unknown {
  return (value) => Object.fromEntries(Object.entries(value).map(([key, one], at) => [at ? key : rename(key), one]));
}

const REMOVED = { removed: (): undefined => undefined };

/** Slips that people make, by the type of the field. None knows what the field means, or what we check. */
export const MUTATIONS: Readonly<Record<string, Readonly<Record<string, Mutation>>>> = {
  string: {
    ...REMOVED,
    emptied: () => "",
    "another word": () => "other",
    "other case": (text: string) => (text === text.toLowerCase() ? text.toUpperCase() : text.toLowerCase()),
    "with an underscore": (text: string) => `${text}_x`,
    "with a space": (text: string) => `${text} x`,
    "with a slash": (text: string) => `/${text}`,
    "too long": (text: string) => text + "x".repeat(260),
    "a number": () => 7,
  },
  number: {
    ...REMOVED,
    zero: () => 0,
    negative: () => -1,
    large: () => 70000,
    "one more": (number: number) => number + 1,
    "as text": String,
  },
  boolean: { ...REMOVED, flipped: (flag: boolean) => !flag, "as text": String },
  list: {
    ...REMOVED,
    emptied: () => [],
    "first item twice": (items: unknown[]) => [...items, items[0]],
    "first item alone": (items: unknown[]) => items[0],
  },
  object: {
    ...REMOVED,
    emptied: () => ({}),
    "misspelt key": firstKeyAs((key) => `${key}s`),
    "key with a space": firstKeyAs((key) => `${key} x`),
    "in a list": (value: object) => [value],
  },
};

/** They say where the request goes, and so are not the server's to judge. */
const ADDRESS = new Set(["apiVersion", "kind", "metadata", "metadata.namespace"]);

function* fieldsOf(value: unknown, path: Path = []): Generator<[Path, unknown]> {
  if (path.length > 0 && value !== null && !ADDRESS.has(path.join("."))) yield [path, value];
  if (typeof value !== "object" || value === null) return;
  for (const [key, member] of Object.entries(value))
    yield* fieldsOf(member, [...path, Array.isArray(value) ? Number(key) : key]);
}

function replaced(value: unknown, [step, ...rest]: Path, replacement: unknown): unknown {
  if (step === undefined) return replacement;
  const entries = Object.entries({
    ...(value as object),
    [step]: (value as Record<string, unknown> | undefined)?.[step],
  })
    .map(([key, member]) => [key, key === String(step) ? replaced(member, rest, replacement) : member] as const)
    .filter(([, member]) => member !== undefined);
  return Array.isArray(value) ? entries.map(([, member]) => member as unknown) : Object.fromEntries(entries);
}

export function withField(original: ApiObject, path: Path, value: unknown, action: string): Mutant {
  const place = `${original.kind} ${original.metadata.name}: ${path.join(".")}`;
  return { object: replaced(original, path, value) as ApiObject, place, action, change: `${place} ${action}` };
}

/** Every change of one field of an object. */
export function* mutantsOf(original: ApiObject): Generator<Mutant> {
  for (const [path, value] of fieldsOf(original)) {
    for (const [name, mutate] of Object.entries(MUTATIONS[Array.isArray(value) ? "list" : typeof value] ?? {})) {
      const replacement = mutate(value as never);
      if (JSON.stringify(replacement) === JSON.stringify(value)) continue;
      yield withField(original, path, replacement, name);
    }
  }
}

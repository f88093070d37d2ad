import argumentData from "#data/provider/arguments.json" with { type: "json" };
import type { ReleaseSpan } from "../../terraform/version-constraint.js";

/** What the releases of a provider ask of a resource type, an argument or a type of block. */
export interface ArgumentFacts<Nested = Arguments> {
  readonly lackingIn?: readonly ReleaseSpan[];
  readonly requiredIn?: readonly ReleaseSpan[];
  /** There may be only one such block. */
  readonly singleIn?: readonly ReleaseSpan[];
  /** For the Kubernetes provider, only those of which there is something to say. */
  readonly members?: Nested;
}

export type Arguments = ReadonlyMap<string, ArgumentFacts>;

/** The contents of `data/provider/arguments.json`. */
export interface ArgumentData {
  /** By `resource.TYPE` or `data.TYPE`. */
  readonly types: Readonly<Record<string, ArgumentFacts<number>>>;
  readonly blocks: readonly Readonly<Record<string, ArgumentFacts<number>>>[];
}

function data(): ArgumentData {
  return argumentData as unknown as ArgumentData;
}

const types = new Map<string, ArgumentFacts>();
const blocks = new Map<number, Arguments>();

function blockAt(index: number): Arguments {
  let members = blocks.get(index);
  if (!members) {
    members = new Map(Object.entries(data().blocks[index] ?? {}).map(([name, member]) => [name, linked(member)]));
    blocks.set(index, members);
  }
  return members;
}

function linked({ lackingIn, requiredIn, singleIn, members: index }: ArgumentFacts<number>): ArgumentFacts {
  if (index === undefined) return { lackingIn, requiredIn, singleIn };
  return {
    lackingIn,
    requiredIn,
    singleIn,
    // On demand, because a resource uses few of the blocks that its type has.
    get members() {
      return blockAt(index);
    },
  };
}

export function argumentFacts(mode: string, type: string): ArgumentFacts | undefined {
  const key = `${mode}.${type}`;
  const facts = data().types[key];
  if (facts && !types.has(key)) types.set(key, linked(facts));
  return types.get(key);
}

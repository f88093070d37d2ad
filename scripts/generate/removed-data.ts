import type { RemovedArgument } from "../../src/kubernetes/typed/removed-arguments.js";
import { type Block, type Member, membersOf, type ProviderSchema, typesOf } from "./provider-schema.js";

type Change = Pick<RemovedArgument, "path" | "change">;

function changeOf(old: Member, next: Member | undefined): Change["change"] | undefined {
  if (!next) return "removed";
  if (old.isBlock !== next.isBlock && next.configurable) return old.isBlock ? "now-attribute" : "now-block";
  return old.configurable && !next.configurable ? "now-read-only" : undefined;
}

/** What `older` takes and `newer` does not. The inside of what is gone is not listed. */
function* changes(older: Block, newer: Block, parents: readonly string[] = []): Generator<Change> {
  const members = membersOf(newer);
  for (const [name, old] of membersOf(older)) {
    const next = members.get(name);
    const change = changeOf(old, next);
    const path = [...parents, name];
    if (change) yield { path: path.join("."), change };
    else if (old.block && next?.block) yield* changes(old.block, next.block, path);
  }
}

function ownersOf(schema: ProviderSchema): Map<string, Block> {
  const types = (["resource", "data"] as const).flatMap((mode) =>
    [...typesOf(schema, mode)].map(([type, block]) => [`${mode}.${type}`, block] as const),
  );
  return new Map([["provider.kubernetes", schema.provider.block], ...types]);
}

/** The arguments that a release dropped and no later one brought back, by owner. `releases` is oldest first. */
export function removedData(releases: ReadonlyMap<string, ProviderSchema>): Record<string, RemovedArgument[]> {
  const history = [...releases].map(([release, schema]) => ({ release, owners: ownersOf(schema) }));
  const data: Record<string, RemovedArgument[]> = {};
  for (const [index, { release, owners }] of history.entries()) {
    for (const [owner, block] of owners) {
      const older = history[index - 1]?.owners.get(owner);
      const newest = history.findLast((later) => later.owners.has(owner))?.owners.get(owner);
      if (!older || !newest) continue;
      const lasting = new Set([...changes(older, newest)].map(({ path }) => path));
      for (const change of changes(older, block)) {
        // Arguments change with a minor, even where conda-forge lacks its first release.
        const removedIn = release.replace(/\d+$/, "0");
        if (lasting.has(change.path)) (data[owner] ??= []).push({ ...change, removedIn });
      }
    }
  }
  return data;
}

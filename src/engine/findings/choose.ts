import { Field, type FieldOwner } from "../../kubernetes/model/field.js";
import { EXACTNESS, type Mistake, type Rule } from "../rule.js";
import type { Draft } from "./draft.js";

/** Of the findings on one mistake, keeps those of the most exact rule. */
export function mostExact(drafts: readonly Draft[], rules: readonly Rule[]): readonly Draft[] {
  if (!drafts.some(({ mistake }) => mistake)) return drafts;
  const ranks = new Map(rules.map(({ id, exactness = "one kind" }) => [id, EXACTNESS.indexOf(exactness)]));
  const owners = new Map<FieldOwner, number>();
  const keyOf = ({ name, of }: Mistake): string | undefined => {
    if (!(of instanceof Field)) return undefined;
    if (!owners.has(of.owner)) owners.set(of.owner, owners.size);
    return JSON.stringify([name, owners.get(of.owner), of.path]);
  };
  const best = new Map<string, number>();
  const ranked = drafts.map((draft) => {
    const [key, rank] = [draft.mistake && keyOf(draft.mistake), ranks.get(draft.rule) ?? 0];
    if (key) best.set(key, Math.max(rank, best.get(key) ?? 0));
    return { draft, key, rank };
  });
  return ranked.filter(({ key, rank }) => !key || best.get(key) === rank).map(({ draft }) => draft);
}

import { distance } from "fastest-levenshtein";
import type { Unit } from "../../terragrunt/unit.js";
import type { Range, Value } from "../api.js";

const SHORTEST_WITH_ONE_SLIP = 4;
const SHORTEST_WITH_TWO_SLIPS = 9;

/** An input that the module has no variable for, and the variable that it most likely means. */
export interface StrayInput {
  readonly name: string;
  readonly at: Range;
  readonly value: Value;
  readonly meant: string;
}

/** How far apart two names are, if typing alone can explain it. Two swapped letters are one slip. */
function slipsBetween(a: string, b: string): number | undefined {
  const [one = "", other = ""] = [a, b].map((name) => name.toLowerCase().replace(/[-_]/g, ""));
  const gap = distance(one, other);
  const slips = gap === 2 && [...one].sort().join("") === [...other].sort().join("") ? 1 : gap;
  const { length } = one.length > other.length ? one : other;
  return slips <= Number(length >= SHORTEST_WITH_ONE_SLIP) + Number(length >= SHORTEST_WITH_TWO_SLIPS)
    ? slips
    : undefined;
}

/** Only the unit's own inputs count: a shared file gives its inputs to every unit, whatever each module takes. */
export function strayInputs({ config, module }: Unit): StrayInput[] {
  const inputs = module.isWhole ? config.ownInputs : undefined;
  if (inputs?.kind !== "object") return [];
  const isOwn = (value: Value | undefined): boolean => value?.key?.file.path === config.parsed.file.path;
  const unset = [...module.variables.keys()].filter((name) => !isOwn(inputs.entries.get(name)));
  return [...inputs.entries].flatMap(([name, value]) => {
    if (module.variables.has(name) || !value.key || !isOwn(value)) return [];
    const [nearest] = unset
      .flatMap((meant) => {
        const slips = slipsBetween(name, meant);
        return slips === undefined ? [] : { meant, slips };
      })
      .sort((a, b) => a.slips - b.slips);
    return nearest ? { name, at: value.key, value, meant: nearest.meant } : [];
  });
}

import type { Step } from "../../helm/values/set-parser.js";
import { contains, Field, type ReleaseChart, type Report, type Value, wrongValue } from "../api.js";

/** A path of values as `set` takes it: `ingress.hosts[0].name`. */
export function valueName(path: readonly Step[]): string {
  return path
    .map((step, index) =>
      typeof step === "number" ? `[${step}]` : `${index > 0 ? "." : ""}${step.replaceAll(".", "\\.")}`,
    )
    .join("");
}

/** One of the release's values as evidence, named by its path. */
export function valueField({ release }: ReleaseChart, { at, from, marks }: Value, path: readonly Step[] = []): Field {
  return new Field({ kind: "null", at, from, marks }, release.owner, undefined, valueName(path));
}

/** The key of a value as evidence. It rests on a default only if it is written inside that default. */
export function keyField(chart: ReleaseChart, { key, at, marks }: Value, path?: readonly Step[]): Field {
  const range = key ?? at;
  const assumed = marks?.assumed.filter((assumption) => range && contains(assumption.at, range)) ?? [];
  return valueField(chart, { kind: "null", at: range, marks: { sensitive: false, assumed } }, path);
}

/** Several rules can find fault with one value. */
export function mistakeAt({ release }: ReleaseChart, path: readonly Step[], { range }: Field): Report["mistake"] {
  return wrongValue(release.settingAt(range)?.entry ?? release.root.get("values", ...path.map(String)));
}

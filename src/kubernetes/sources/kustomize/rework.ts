import type { Given, Rendered } from "../../../kustomize/build.js";
import type { Origin } from "../../origins/origin.js";
import type { Sent } from "../../releases/chart-objects.js";
import type { ReleaseChart } from "../../releases/release-chart.js";
import { withSecretsMarked } from "../secret-fields.js";

/** A chart's objects as the input of a build. Each keeps its origin. */
export function asInput({ rendering, tree }: ReleaseChart, sent: readonly Sent[]): Rendered {
  const isWhole = tree?.missing.length === 0 && rendering?.failures.length === 0 && rendering.gaps.length === 0;
  return { objects: sent.map(({ origin, value }) => ({ value, tag: origin })), isWhole };
}

/** What a build has made. An object that no chart gave has the origin `own`. */
export function asSent(objects: readonly Given[], own: Origin): Sent[] {
  return objects.map(({ value, tag }) => ({
    origin: (tag as Origin | undefined) ?? own,
    value: withSecretsMarked(value),
  }));
}

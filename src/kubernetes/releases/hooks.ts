import type { ChartDocument } from "../../helm/render/render.js";
import type { ReleaseChart } from "./release-chart.js";

/** What Helm does with a document. It drops one with an event that it does not know, such as Helm 2's `crd-install`. */
export type Role = "object" | "hook" | "test" | "dropped" | "unknown";

const EVENT = /^(pre|post)-(install|delete|upgrade|rollback)$/;
const TEST_EVENT = /^test(-success)?$/;

export function roleOf({ release }: ReleaseChart, { value, isDefinitionFile }: ChartDocument): Role {
  const annotations = release.root.with(value).get("metadata", "annotations");
  const isAnnotated = annotations.value.kind === "object" && annotations.value.entries.has("helm.sh/hook");
  if (isDefinitionFile || !isAnnotated) return "object";
  const hook = annotations.get("helm.sh/hook");
  if (hook.value.kind === "unknown") return "unknown";
  const events = (hook.text ?? "").split(",").map((event) => event.trim().toLowerCase());
  if (events.every((event) => TEST_EVENT.test(event))) return "test";
  if (events.every((event) => EVENT.test(event) || TEST_EVENT.test(event))) return "hook";
  return hook.value.when ? "unknown" : "dropped";
}

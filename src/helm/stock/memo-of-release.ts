import { isPrimitive } from "../../values/value.js";
import type { Memo } from "../chart/memo.js";
import { nodesOf } from "../chart/tree.js";
import { type Data, Dict } from "../data/data.js";
import type { Installation } from "../render/render.js";
import type { ActiveNode } from "../values/coalesce.js";

/** A chart with fewer templates is rendered sooner than a file is written for each of its releases. */
const FEWEST_TEMPLATES = 40;

/** Whether each scalar leads back to the user, and so can be told from a default. */
function isTraced(data: Data): boolean {
  if (data instanceof Dict || Array.isArray(data)) return [...data.values()].every(isTraced);
  return typeof data === "object" && data !== null;
}

/** Where the stock documents of a release are kept. It is named by all that they depend on, beside what they read. */
export function memoOfRelease(root: ActiveNode, installation: Installation): Memo | undefined {
  const { name, namespace, target, values, needsTexts } = installation;
  const { memo } = root.chart;
  const nodes = nodesOf(root);
  if (!memo || needsTexts || !isTraced(values)) return undefined;
  if (nodes.reduce((sum, { chart }) => sum + chart.templateNames.length, 0) < FEWEST_TEMPLATES) return undefined;
  const names = [name, namespace].map((one) => (isPrimitive(one) && !one.marks ? [one.value, !one.at] : undefined));
  if (names.includes(undefined)) return undefined;
  return memo.apart(JSON.stringify([names, target.kubernetes, target.gitVersion, nodes.map(({ path }) => path)]));
}

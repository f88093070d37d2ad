import type { RootDefinition } from "../roots/definition.js";
import { narrowedFindings } from "../roots/narrow.js";
import { evaluateRoot } from "../roots/root.js";
import type { Rule } from "../rule.js";
import type { Project } from "../run/project.js";
import { receiversAmong, type Traffic, trafficOf } from "./between-roots.js";
import { type ChangeFindings, findingsOfPair, pairOf, type RootPair } from "./root-pair.js";

/** Compares some roots with a commit, one at a time, and runs the rules on changes. `onPair` sees each once. */
export function compareWithCommit(
  project: Project,
  earlier: Project | undefined,
  definitions: readonly RootDefinition[],
  rules: readonly Rule[],
  onPair?: (pair: RootPair) => void,
): ChangeFindings {
  const results = new Map<RootDefinition, ChangeFindings>();
  const traffic: Traffic[] = [];
  const compare = (definition: RootDefinition, pair: RootPair): void => {
    const found = findingsOfPair(project, pair, rules);
    results.set(definition, { ...found, findings: narrowedFindings(project, pair.root, found.findings) });
    for (const side of [project, earlier]) side?.loader.release((module) => module !== definition.module);
  };
  for (const definition of definitions) {
    const pair = pairOf(project, earlier, evaluateRoot(project, definition));
    onPair?.(pair);
    const own = definitions.length > 1 ? trafficOf(definition, pair) : undefined;
    if (own) traffic.push(own);
    compare(definition, pair);
  }
  // Only now is it known what the other roots give up.
  for (const [definition, departureOf] of receiversAmong(traffic, project.cwd)) {
    const pair = pairOf(project, earlier, evaluateRoot(project, definition));
    compare(definition, { ...pair, changes: { ...pair.changes, departureOf } });
  }
  const all = [...results.values()];
  return {
    findings: all.flatMap(({ findings }) => findings),
    suppressed: all.flatMap(({ suppressed }) => suppressed),
    errors: all.flatMap(({ errors }) => errors),
  };
}

import type { SourceFile } from "../../files/source.js";
import { LimitError, LIMITS } from "../../support/limits.js";
import { compareStrings } from "../../values/value.js";
import { parseVersion, satisfies } from "../versions.js";
import type { Chart } from "./chart.js";
import type { Dependency } from "./metadata.js";

/** A chart at its place among subcharts. One chart may have several places, under aliases. */
export interface ChartNode {
  readonly chart: Chart;
  /** Its alias, if it has one. */
  readonly name: string;
  /** As `shop/charts/redis`. */
  readonly path: string;
  readonly dependency: Dependency | undefined;
  readonly children: readonly ChartNode[];
  /** The dependencies that are not in its `charts` folder. */
  readonly missing: readonly Dependency[];
}

/** Finds a dependency that `helm dependency update` would bring. */
export type DependencyFinder = (dependency: Dependency, parent: Chart) => Chart | undefined;

function provides(chart: Chart, { name, version }: Dependency): boolean {
  const own = parseVersion(chart.version);
  return chart.name === name && own !== undefined && satisfies(own, version) === true;
}

export function treeOf(root: Chart, find?: DependencyFinder): ChartNode {
  let count = 0;
  const place = (chart: Chart, above: string, dependency?: Dependency, isExact = true): ChartNode => {
    // Aliases multiply at each level.
    if ((count += chart.files.size) > LIMITS.chartFiles)
      throw new LimitError("the number of files in a chart", LIMITS.chartFiles);
    const name = (isExact && dependency?.alias) || chart.name;
    const path = above + name;
    const children: ChartNode[] = [];
    const missing: Dependency[] = [];
    for (const subchart of chart.subcharts) {
      if (chart.dependencies.some((declared) => provides(subchart, declared))) continue;
      // With another version than the declared one, it keeps its own name, and its condition still holds.
      const declared = chart.dependencies.find((entry) => (entry.alias ?? entry.name) === subchart.name);
      children.push(place(subchart, `${path}/charts/`, declared, false));
    }
    for (const declared of chart.dependencies) {
      const isThere = chart.subcharts.some((subchart) => subchart.name === declared.name);
      const found = isThere
        ? chart.subcharts.find((subchart) => provides(subchart, declared))
        : chart === root && above === ""
          ? find?.(declared, chart)
          : undefined;
      if (found) children.push(place(found, `${path}/charts/`, declared));
      else if (!isThere) missing.push(declared);
    }
    return { chart, name, path, dependency, children, missing };
  };
  return place(root, "");
}

export function nodesOf(node: ChartNode): ChartNode[] {
  return [node, ...node.children.flatMap(nodesOf)];
}

export interface TemplateFile<Node extends ChartNode = ChartNode> {
  readonly node: Node;
  /** As `shop/templates/service.yaml`. */
  readonly name: string;
  /** As `templates/service.yaml`. */
  readonly ownName: string;
  readonly file: SourceFile;
  /** It only defines templates. */
  readonly isPartial: boolean;
}

/** In the order in which Helm parses and runs them, so that a parent's definitions replace a subchart's. */
export function templateFilesOf<Node extends ChartNode>(nodes: readonly Node[]): TemplateFile<Node>[] {
  return nodes
    .flatMap((node) =>
      node.chart.templateNames
        .map((name) => ({ name, isPartial: /\/_[^/]*$/.test(name) }))
        .filter(({ isPartial }) => isPartial || !node.chart.isLibrary)
        .map(({ name, isPartial }) => ({
          node,
          name: `${node.path}/${name}`,
          ownName: name,
          file: node.chart.source(name),
          isPartial,
          depth: `${node.path}/${name}`.split("/").length,
        })),
    )
    .sort((a, b) => b.depth - a.depth || compareStrings(b.name, a.name));
}

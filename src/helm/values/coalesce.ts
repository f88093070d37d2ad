import type { ChartNode } from "../chart/tree.js";
import { deepCopy } from "../data/copy.js";
import { type Data, Dict, type Guard, Unknown } from "../data/data.js";
import { isNil, plain, wrongShape } from "../data/inspect.js";
import { assumedPart, bothGuards, marksOf, sourceOf } from "../data/trace.js";

/** A chart that is not turned off. */
export interface ActiveNode extends ChartNode {
  readonly children: readonly ActiveNode[];
  /** What it rests on that it is on. */
  readonly guard: Guard | undefined;
}

function deleteKey(map: Dict, key: string): void {
  (map.deleted ??= new Map()).set(key, map.get(key));
  map.delete(key);
}

/** Fills a map in from defaults, which it takes over. Unless `keepsNulls`, a null deletes the default under its key. */
function fillIn(map: Dict, defaults: Dict, keepsNulls: boolean): Dict {
  if (!keepsNulls) {
    for (const [key, member] of map) {
      if (!isNil(member) || !defaults.has(key)) continue;
      deleteKey(map, key);
      defaults.delete(key);
    }
  }
  for (const [key, fallback] of defaults) {
    const member = map.get(key);
    if (!map.has(key)) map.adopt(defaults, key, map.isOpen ? new Unknown() : fallback);
    else if (member instanceof Dict && fallback instanceof Dict) fillIn(member, fallback, keepsNulls);
    else if (member instanceof Dict && fallback instanceof Unknown) member.isOpen = true;
    else if (defaults.certainlyHas(key)) map.doubtful?.delete(key);
  }
  map.isOpen ||= defaults.isOpen;
  return map;
}

/** The map under a key, which is made if it is missing. Nothing if something else is there. */
function tableIn(values: Dict, key: string): Dict | undefined {
  const present = values.get(key);
  if (present instanceof Dict) return present;
  if (values.has(key) && !(present instanceof Unknown)) return undefined;
  const table = new Dict();
  table.isOpen = values.has(key) || values.isOpen;
  values.doubtful?.delete(key);
  values.set(key, table);
  return table;
}

function passGlobals(parent: Dict, child: Dict): void {
  const given = parent.get("global") ?? (parent.isOpen ? new Unknown() : new Dict());
  const own = tableIn(child, "global");
  if (!own) return;
  if (given instanceof Unknown || (given instanceof Dict && given.isOpen)) {
    own.isOpen = true;
    for (const key of own.keys()) own.set(key, new Unknown());
  }
  if (!(given instanceof Dict)) return;
  for (const [key, member] of deepCopy(given)) {
    const present = own.get(key);
    if (member instanceof Dict && present instanceof Dict) own.set(key, fillIn(member, present, true));
    else if (!own.has(key) || present instanceof Unknown || !(member instanceof Dict || present instanceof Dict))
      own.adopt(given, key, member);
  }
}

function coalesce<Node extends ChartNode>(
  node: Node,
  values: Dict,
  defaultsOf: (node: Node) => Dict,
  keepsNulls: boolean,
): Dict {
  const defaults = defaultsOf(node);
  // A null under a subchart's name is meant for that subchart's defaults.
  for (const { name } of node.children) {
    const [given, fallback] = [values.get(name), defaults.get(name)];
    if (!(given instanceof Dict && fallback instanceof Dict)) continue;
    fillIn(given, fallback, true);
    defaults.delete(name);
  }
  fillIn(values, defaults, keepsNulls);
  for (const child of node.children) {
    const table = tableIn(values, child.name);
    if (!table) throw wrongShape("map", values.get(child.name), `a map of values for its subchart ${child.name}`);
    passGlobals(values, table);
    coalesce(child as Node, table, defaultsOf, keepsNulls);
  }
  return values;
}

export function dataAt(values: Data, path: string): Data {
  return path
    .split(".")
    .reduce<Data>(
      (data, key) => (data instanceof Dict ? data.member(key) : data instanceof Unknown ? data : null),
      values,
    );
}

/** Whether a subchart is on: `false` if it is off, or else what that rests on. */
function switchOf({ dependency }: ChartNode, values: Dict, top: Dict): Guard | undefined | false {
  const isSwitch = (data: Data): boolean => data instanceof Unknown || typeof plain(data) === "boolean";
  const tags = (dependency?.tags ?? []).map((tag) => dataAt(top, `tags.${tag}`)).filter(isSwitch);
  const decider =
    dependency?.conditions.map((path) => dataAt(values, path)).find(isSwitch) ??
    tags.find((tag) => plain(tag) === true) ??
    tags.find((tag) => tag instanceof Unknown) ??
    tags[0];
  if (decider === undefined) return undefined;
  if (plain(decider) === false) return false;
  const source = sourceOf(decider);
  const when = decider instanceof Unknown ? [decider.condition] : [];
  return { when, marks: assumedPart(marksOf(decider)), switches: source?.at ? [source] : [], repeats: false };
}

function activate(node: ChartNode, values: Dict, top: Dict, guard: Guard | undefined): ActiveNode {
  const children = node.children.flatMap((child) => {
    const own = switchOf(child, values, top);
    return own === false ? [] : [activate(child, values.get(child.name) as Dict, top, bothGuards(guard, own))];
  });
  return { ...node, children, guard };
}

/** A chart's defaults, with what its `import-values` take from those of its subcharts. */
function defaultsWithImports(node: ChartNode): Dict {
  if (node.children.length === 0) return node.chart.defaults();
  const own = (inner: ChartNode): Dict => (inner === node ? node.chart.defaults() : defaultsWithImports(inner));
  const all = node.chart.dependencies.length > 0 ? coalesce(node, new Dict(), own, true) : node.chart.defaults();
  const imported = new Dict();
  for (const { name, dependency } of node.children) {
    for (const { child, parent } of dependency?.imports ?? []) {
      const table = dataAt(all, `${name}.${child}`);
      if (!(table instanceof Dict)) continue;
      const keys = parent === "." ? [] : parent.split(".");
      fillIn(
        imported,
        keys.reduceRight((inner, key) => new Dict([[key, inner]]), deepCopy(table)),
        true,
      );
    }
  }
  return fillIn(all, imported, true);
}

function openThroughout(data: Data): void {
  if (!(data instanceof Dict)) return;
  data.isOpen = true;
  for (const member of data.values()) openThroughout(member);
}

/** The charts that are on, and the values that they see. Throws a `TemplateFailure` where Helm refuses the values. */
export function coalesceValues(tree: ChartNode, given: Dict): { root: ActiveNode; values: Dict } {
  const all =
    tree.children.length > 0 ? coalesce(tree, deepCopy(given), ({ chart }) => chart.defaults(), false) : given;
  const root = activate(tree, all, all, undefined);
  const values = coalesce(root, deepCopy(given), defaultsWithImports, false);
  // A dependency that is not at hand would bring defaults of its own.
  for (const { name, alias, imports } of tree.missing)
    openThroughout(imports.length > 0 ? values : tableIn(values, alias ?? name));
  return { root, values };
}

/** Every key that the values.yaml of a chart or of a subchart lists, whether that is on or off. */
export function allDefaults(tree: ChartNode): Dict {
  const all = coalesce(tree, new Dict(), defaultsWithImports, true);
  const raiseGlobals = (node: ChartNode, values: Dict): Dict => {
    const globals = tableIn(values, "global") ?? new Dict();
    for (const child of node.children)
      fillIn(globals, deepCopy(raiseGlobals(child, values.get(child.name) as Dict)), true);
    return globals;
  };
  if (tree.children.length > 0) raiseGlobals(tree, all);
  return all;
}

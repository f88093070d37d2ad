import type { Value } from "../../values/value.js";
import { type ChartNode, nodesOf } from "../chart/tree.js";
import { type Data, Dict, Text } from "../data/data.js";
import { isNil } from "../data/inspect.js";
import { sourceOf } from "../data/trace.js";
import { allDefaults } from "../values/coalesce.js";
import type { MergedValues } from "../values/overrides.js";
import { requiredKeysOf } from "../values/schema-file.js";
import type { Step } from "../values/set-parser.js";
import { mayReadValues, readPathsOf } from "./analysis.js";
import { Position } from "./position.js";
import { type Suggestion, suggestionFor } from "./suggestions.js";
import type { ReadPath } from "./things.js";

/** A key that no template can reach, under any switch. */
export interface UnreadValue {
  readonly path: readonly Step[];
  /** The member. Its `key` is where the key is written. */
  readonly source: Value;
  readonly suggestion: Suggestion | undefined;
}

function templatesIn(data: Data): string[] {
  if (data instanceof Dict || Array.isArray(data)) {
    const keys = data instanceof Dict ? [...data.keys()] : [];
    return [...keys, ...data.values()].flatMap(templatesIn);
  }
  const text = data instanceof Text ? data.text : data;
  return typeof text === "string" && mayReadValues(text) ? [text] : [];
}

/** Whether the chart's own values.yaml has every key. Then no template need be looked at. */
function isListedIn(defaults: Data, data: Data): boolean {
  if (Array.isArray(data)) return data.every((item) => isListedIn(null, item));
  if (!(data instanceof Dict)) return true;
  return [...data].every(
    ([key, member]) => defaults instanceof Dict && defaults.has(key) && isListedIn(defaults.get(key), member),
  );
}

/** Nothing is lost with such a value. */
function setsNothing(data: Data): boolean {
  return isNil(data) || (data instanceof Dict && data.isExact && [...data.values()].every(setsNothing));
}

/** A key may be there only to hold a YAML anchor, which other keys repeat. */
function holdsAnchor(key: Step, data: Data): boolean {
  const { key: name, at } = sourceOf(data) ?? {};
  if (name) {
    const written = name.file.text.slice(name.start, name.end + 40);
    if (/^["']?\s*:\s*&/.test(written.slice(written.indexOf(String(key)) + String(key).length))) return true;
  } else if (at && /- +&[\w-]+\s+["']?$/.test(at.file.text.slice(Math.max(at.start - 120, 0), at.start))) return true;
  return (
    (data instanceof Dict || Array.isArray(data)) &&
    [...data.entries()].some(([inner, member]) => holdsAnchor(inner, member))
  );
}

const KEPT_ANALYSES = 8;
const analyses = new WeakMap<ChartNode, Map<string, Position>>();

function pathsRead(tree: ChartNode, defaults: Dict, own: readonly string[]): ReadPath {
  const analyse = (): ReadPath => readPathsOf(tree, [...templatesIn(defaults), ...own]);
  // The user's own templates may read further paths, and nothing of theirs is kept.
  return own.length === 0 && tree.chart.memo ? tree.chart.memo.kept("reads", analyse) : analyse();
}

function topOf(tree: ChartNode, defaults: Dict, own: readonly string[]): Position {
  const byTexts = analyses.get(tree) ?? new Map<string, Position>();
  analyses.set(tree, byTexts);
  const key = own.join("\0");
  const top = byTexts.get(key) ?? new Position([pathsRead(tree, defaults, own)], defaults);
  // In an editor the texts change with every key that is pressed.
  if (byTexts.size >= KEPT_ANALYSES) byTexts.clear();
  byTexts.set(key, top);
  return top;
}

export function unreadValues(tree: ChartNode, { values, layers }: MergedValues): UnreadValue[] {
  const defaults = layers.length > 0 && allDefaults(tree);
  if (!defaults || layers.every((layer) => isListedIn(defaults, layer))) return [];
  const top = topOf(tree, defaults, layers.flatMap(templatesIn));
  const required = new Set(nodesOf(tree).flatMap(({ chart }) => requiredKeysOf(chart)));
  const knownKeys = new Map<Dict, string[]>();
  const found: UnreadValue[] = [];

  /** With `isFragile`, a template tests a map around here that nothing else keeps from being empty. */
  const visit = (data: Data, merged: Data, position: Position, path: readonly Step[], isFragile: boolean): void => {
    if (position.isWhole) return;
    if (Array.isArray(data)) {
      // A list that is only tested has no members to misspell.
      if (!position.readsEveryKey) return;
      for (const [index, item] of data.entries())
        visit(item, Array.isArray(merged) ? merged[index] : item, position.item(), [...path, index], false);
    }
    if (!(data instanceof Dict)) return;
    const all = merged instanceof Dict ? merged : data;
    // Every entry of `set` is a layer, and comes by the same maps.
    const readKeys = knownKeys.get(all) ?? [...all.keys()].filter((key) => position.child(key).isKnown);
    knownKeys.set(all, readKeys);
    const isAlone = (key: string): boolean =>
      readKeys.every((other) => other === key) && (isFragile || (position.isTested && !position.hasDefaults));
    for (const [key, member] of data) {
      const child = position.child(key);
      const source = sourceOf(member);
      if (child.isRead) visit(member, all.get(key), child, [...path, key], isAlone(key));
      else if (
        !child.isKnown &&
        source &&
        !(isAlone(key) || setsNothing(member) || holdsAnchor(key, member) || required.has(key))
      )
        found.push({ path: [...path, key], source, suggestion: suggestionFor(top, position, path, key, member, all) });
    }
  };
  for (const layer of layers) visit(layer, values, top, [], false);
  return found;
}

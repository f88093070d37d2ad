import type { UnreadValue } from "../../helm/reads/unread.js";
import {
  type Cluster,
  defineRule,
  expressionAt,
  groupBy,
  type Range,
  type ReleaseChart,
  type RuleFix,
  textOf,
  someNode,
} from "../api.js";
import { keyField, mistakeAt, valueName } from "./chart-values.js";

/** A file of values that several charts share holds keys for each of them. */
function servesAnotherChart(cluster: Cluster, own: ReleaseChart, { path, source }: UnreadValue): boolean {
  const { range } = keyField(own, source);
  return cluster.charts.some((other) => other !== own && other.release.passesKey(range) && !other.leavesUnread(path));
}

const TRIGGER_NAME =
  /^_|(hash|checksum|digest|sha\d*|md5|timestamp|trigger|nonce|dummy|unused)s?$|^force|^re(deploy|start|load)(_?at)?$/i;
const TRIGGER_FUNCTION = /^((file)?(base64)?(md5|sha\d+)|(plan)?timestamp|uuid)$/;

function callsTrigger(at: Range | undefined): boolean {
  return someNode(expressionAt(at), (node) => node.kind === "call" && TRIGGER_FUNCTION.test(node.name));
}

/** People pass a hash or a time that no template reads, so that a change of it makes Terraform upgrade the release. */
function isTrigger({ path, source, suggestion }: UnreadValue): boolean {
  if (suggestion?.kind === "spelling") return false;
  return TRIGGER_NAME.test(String(path.at(-1))) || (source.kind !== "object" && callsTrigger(source.at));
}

function rename({ path, suggestion }: UnreadValue, key: Range): RuleFix | undefined {
  if (suggestion?.kind !== "spelling") return undefined;
  const [wrong, right] = [String(path.at(-1)), String(suggestion.path.at(-1))];
  // The key alone, or one step of a name in `set`.
  const [only, other] = [...textOf(key).matchAll(/[\w-]+/g)].filter(([word]) => word === wrong);
  if (!only || other || !/^["']?[\w.[\]\\/-]+["']?$/.test(textOf(key)) || !/^[\w-]+$/.test(right)) return undefined;
  const start = key.start + only.index;
  // The setting starts to take effect, so the release changes.
  return {
    title: `Rename to ${right}`,
    safe: false,
    edits: [{ range: { file: key.file, start, end: start + wrong.length }, text: right }],
  };
}

/** The same key in several items of a list, or in several names of `set`, is one mistake. Each misspelling keeps its fix. */
function likenessOf({ path, source, suggestion }: UnreadValue): string {
  const name = valueName(path.map((step) => (typeof step === "number" ? 0 : step)));
  return `${source.key?.file.path} ${name} ${suggestion?.kind === "spelling" ? source.key?.start : ""}`;
}

function helpFor({ suggestion }: UnreadValue): string {
  const meant = suggestion && valueName(suggestion.path);
  switch (suggestion?.kind) {
    case "spelling":
      return `write ${meant}`;
    case "similar":
      return `did you mean ${meant}? If not, remove it`;
    case "depth":
      return `the chart reads ${meant}; if that is meant, move the key there`;
    case "wrapper":
      return `the chart reads the keys inside it ${meant ? `directly under ${meant}` : "at the top"}: take this level out`;
    case "dots":
      return `these dots are part of one key; the chart reads ${meant}`;
    default:
      return "remove it, or look up its name in the chart's values.yaml; an upgrade may have renamed it";
  }
}

export default defineRule({
  id: "helm-unread-value",
  summary: "A value that no template of the chart reads has no effect",
  level: "warning",
  fixable: true,
  exactness: "any field",
  check({ cluster, report }) {
    for (const { droppedDocuments } of cluster.allReleases) {
      for (const document of droppedDocuments) {
        report({
          at: document.entries()[0]?.[1].key ?? document,
          message: "Helm reads only the first YAML document of an item of values, so this one has no effect",
          help: 'remove the "---" before it, or make it an item of its own',
        });
      }
    }
    for (const chart of cluster.charts) {
      const own = chart.unreadValues.filter(
        (unread) => !isTrigger(unread) && !servesAnotherChart(cluster, chart, unread),
      );
      for (const [unread, ...repeats] of groupBy(own, likenessOf).values()) {
        if (!unread) continue;
        const at = keyField(chart, unread.source, unread.path);
        report({
          at,
          chart,
          mistake: mistakeAt(chart, unread.path, at),
          message: `${chart} never reads ${valueName(unread.path)}, so this setting has no effect`,
          related: repeats.map(({ source }) => ({ at: { range: keyField(chart, source).range }, label: "here too" })),
          help: helpFor(unread),
          fix: rename(unread, at.range),
        });
      }
    }
  },
});

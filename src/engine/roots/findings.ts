import { relativePath } from "../../files/paths.js";
import { nodesOf } from "../../helm/chart/tree.js";
import type { Cluster } from "../../kubernetes/model/cluster.js";
import { handoverIn } from "../../kubernetes/model/handover.js";
import { terraformIn } from "../../kubernetes/sources/terraform.js";
import { sketch } from "../../values/describe.js";
import { namesOf } from "../environments/environment.js";
import type { Draft, LabelledRange } from "../findings/draft.js";
import { locationOf } from "../findings/locations.js";
import type { RootFinding } from "../findings/merge.js";
import type { Annotation } from "../result.js";
import type { Project } from "../run/project.js";
import { maskOf } from "../secrets/mask.js";
import type { Suppressions } from "../suppress/suppressions.js";
import type { Checked } from "./run-rules.js";

function gistOf(written: string, cluster: Cluster): string | undefined {
  const { charts } = cluster;
  const own = terraformIn(cluster);
  const hashes = own && handoverIn(own.configuration)?.hashes;
  // The hash in a generated name changes with any edit, and the finding stays the same.
  const message = hashes?.size
    ? written.replace(/-(\w{10})\b/g, (all, hash: string) => (hashes.has(hash) ? "" : all))
    : written;
  const versions = charts.flatMap(({ tree }) => (tree ? nodesOf(tree).map(({ chart }) => ` ${chart.version}`) : []));
  if (versions.length === 0) return message === written ? undefined : message;
  const longestFirst = versions.sort((a, b) => b.length - a.length);
  const gist = longestFirst.reduce((text, version) => text.replaceAll(version, ""), message);
  return gist.replace(/(?<=\.(ya?ml|tpl|txt)):\d+/g, "");
}

function isOfSecret({ scalar }: Draft, cluster: Cluster): boolean {
  if (!scalar) return false;
  return scalar.marks?.sensitive === true || maskOf(cluster).inValue(sketch(scalar), scalar) !== sketch(scalar);
}

/** A secret that is too short to be searched for is told by the value that the text quotes. */
function withoutQuotedSecret(text: string, { scalar }: Draft, cluster: Cluster): string {
  if (scalar?.kind !== "string") return text;
  const shown = (): string => JSON.stringify(maskOf(cluster).inValue(scalar.value, scalar));
  return text.replaceAll(JSON.stringify(scalar.value), shown);
}

export function annotationOf({ range, label, role }: LabelledRange, cluster: Cluster, cwd: string): Annotation {
  return { ...locationOf(range, cwd), label, excerpt: maskOf(cluster).excerptOf(range), role };
}

/** The drafts of a root as plain data, with their levels, and with secrets masked. */
export function findingsFrom(
  { cwd, settings }: Project,
  root: Checked,
  drafts: readonly Draft[],
  suppressions: Suppressions,
): { findings: RootFinding[]; suppressed: RootFinding[] } {
  const cluster = root.cluster.whole;
  // Nobody may ever apply the root in that environment.
  const isInferred = root.environment?.isInferred === true;
  const annotate = (place: LabelledRange): Annotation => annotationOf(place, cluster, cwd);
  const findings: RootFinding[] = [];
  const suppressed: RootFinding[] = [];
  for (const draft of drafts) {
    const { rule, main, related, resource, assumptions, fix, variant, mistake } = draft;
    const { level = draft.level } = settings.rule(rule, main.range.file.path);
    if (level === "off") continue;
    const message = withoutQuotedSecret(draft.message, draft, cluster);
    const help = draft.help && withoutQuotedSecret(draft.help, draft, cluster);
    const showsSecret = fix?.edits.some(({ text }) => maskOf(cluster).inText(text) !== text);
    const edits = fix?.edits.map(({ range, text }) => ({ ...locationOf(range, cwd), text })) ?? [];
    (suppressions.suppresses(draft) ? suppressed : findings).push(
      maskOf(cluster).inResult({
        rule,
        level: assumptions.length > 0 ? "note" : isInferred && level === "error" ? "warning" : level,
        message,
        help,
        location: annotate(main),
        related: related.map(annotate),
        resource,
        variant,
        gist: gistOf(message, cluster),
        isOfSecret: isOfSecret(draft, cluster) || undefined,
        cause: mistake?.of === "many places" ? mistake.name : undefined,
        assumptions,
        units: root.unit && [relativePath(cwd, root.directory)],
        ...namesOf(root.environment, cwd),
        fix: fix && !showsSecret ? { ...fix, safe: fix.safe && !isInferred, edits } : undefined,
      }),
    );
  }
  return { findings, suppressed };
}

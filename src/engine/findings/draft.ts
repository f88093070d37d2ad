import { contains, type Range } from "../../files/source.js";
import { Field } from "../../kubernetes/model/field.js";
import { isVariableFile } from "../../terraform/load/file-names.js";
import type { ModuleNode } from "../../terraform/load/module-tree.js";
import type { ModuleCall } from "../../terraform/load/module.js";
import { assumedNames } from "../../values/marks.js";
import { type Assumption, isPrimitive, originOf, type Value } from "../../values/value.js";
import type { Annotation, Level } from "../result.js";
import { type Mistake, type Place, type Report, type RuleFix, type RuleInfo } from "../rule.js";
import { assumptionsOf, evidenceOf, holdsTogether, needsDefaultGone } from "./evidence.js";
import { placeInCaller, unpinnedRead } from "./in-downloads.js";
import type { IsOwn } from "./inputs.js";

export interface LabelledRange {
  readonly range: Range;
  readonly label: string | undefined;
  readonly role?: Annotation["role"];
}

/** A report that has its level and its place, and still points into syntax trees. */
export interface Draft {
  readonly rule: string;
  readonly level: Level;
  readonly message: string;
  readonly help: string;
  readonly main: LabelledRange;
  readonly related: readonly LabelledRange[];
  readonly resource: string | undefined;
  readonly assumptions: readonly string[];
  readonly fix: RuleFix | undefined;
  /** Where a suppression comment counts: the place, its block and the module calls that lead to it. */
  readonly anchors: readonly Range[];
  readonly mistake: Mistake | undefined;
  /** The scalar at its place. It may be a secret, so it never goes into a finding. */
  readonly scalar?: Value;
  /** Tells it from other findings of its rule at its place. */
  readonly variant: string;
}

/** A report that the engine has given another place. Several that stood apart may now share it. */
export interface MovedReport extends Report {
  readonly variant?: string;
}

const IN_MODULE = "\nthe code is in the downloaded module: look for an argument or a version of it that does this";

function callsTo(node: ModuleNode | undefined): ModuleCall[] {
  return node?.caller ? [node.caller.call, ...callsTo(node.caller.node)] : [];
}

function trailOf(value: Value | undefined): Range[] {
  const trail: Range[] = [];
  for (let hop = value; hop; hop = hop.from) if (hop.at) trail.push(hop.at);
  return trail;
}

/** Where variable files give a value, or the pieces of a text. */
function settingsOf(value: Value): Range[] {
  const { at } = originOf(value);
  if (at && isVariableFile(at.file.path)) return [at];
  return value.kind === "string"
    ? (value.spans ?? []).flatMap((span) => (span.value ? settingsOf(span.value) : []))
    : [];
}

/** The entry of a map outside the block that gives a value. In a workspace, it may be the only one at fault. */
function entryOf({ value, instance }: Field): Range[] {
  if (instance?.module.configuration.workspace === undefined) return [];
  const { at, key } = originOf(value);
  return at && key && !contains(instance.resource.block, at) ? [at] : [];
}

/** How the bad value got here: the arguments of module calls, and the variable file that set it. */
function sourcesOf(field: Field, calls: readonly ModuleCall[]): LabelledRange[] {
  const trail = trailOf(field.value);
  const passed = calls.flatMap((call) => {
    const range = trail.find((hop) => contains(call.block, hop));
    return range ? [{ range, label: `passed to module "${call.name}" here`, role: "argument" as const }] : [];
  });
  return [...passed, ...[...settingsOf(field.value), ...entryOf(field)].map((range) => ({ range, label: "set here" }))];
}

function withAssumptions(message: string, assumptions: readonly Assumption[]): string {
  const names = assumedNames(assumptions);
  return names.length === 0
    ? message
    : `${message}, if ${names.join(" and ")} ${names.length === 1 ? "keeps its default" : "keep their defaults"}`;
}

function fixOf({ fix }: Report, assumptions: readonly Assumption[], isOwn: IsOwn): RuleFix | undefined {
  if (!fix || fix.edits.some(({ range }) => !isOwn(range))) return undefined;
  // With another value than the default, the configuration may work as it is.
  return { ...fix, safe: fix.safe && assumptions.length === 0 };
}

/** Fields that are missing all stand at their parent, and those without a parent may share a place too. */
export function variantOf({ at, mistake }: Report): string {
  const sharesPlace = at instanceof Field && (!at.value.at || !at.parent);
  return `${mistake?.name ?? ""} ${sharesPlace ? at.name : ""}`;
}

/** Nothing if the evidence does not hold together. `isOwn` tells the user's files from downloaded ones. */
export function draftOf(rule: RuleInfo, report: MovedReport, isOwn: IsOwn): Draft | undefined {
  const evidence = evidenceOf(report);
  if (evidence.some(({ instance }) => instance?.module.declarations.hasBrokenOverride)) return undefined;
  if (!holdsTogether(evidence)) return undefined;
  const assumptions = report.isCertain ? [] : assumptionsOf(evidence);
  if (needsDefaultGone(evidence, assumptions)) return undefined;
  const place: Place = report.at;
  const { instance, range } = place;
  const block = instance?.resource.block;
  const node = instance?.module.node ?? place.node;
  const calls = callsTo(node);
  const isOutsideBlock =
    block && (!contains(block, range) || (report.at instanceof Field && isInEmbeddedText(report.at)));
  const sources = report.at instanceof Field ? sourcesOf(report.at, calls) : [];
  const related = [
    ...(report.related ?? []).map(({ at, label }) => ({ range: at.range, label })),
    ...(isOutsideBlock ? [{ range: block.header, label: "used by this block", role: "block" as const }] : []),
    ...sources,
    ...assumptions.map(({ name, at }) => ({ range: at, label: `the default of ${name}` })),
  ];
  // A downloaded module is not the user's to edit, and code scanning refuses a file that is not in the repository.
  const moved = isOwn(range) ? undefined : placeInCaller(report, node, isOwn);
  const main = moved ? { range: moved.range, label: moved.label } : { range, label: report.label };
  // Without a pinned version, `terraform init` may get other code than was read.
  const unpinned = unpinnedRead(node);
  const hedge = unpinned ? ` (the module has no pinned version, and ${unpinned} was read)` : "";
  const inDownloads = calls.filter((call) => !isOwn(call.block)).map(({ name }) => name);
  const level = report.level ?? rule.level;
  const seen = [main.range];
  const isNew = (other: Range): boolean =>
    isOwn(other) && !seen.some((shown) => contains(shown, other) && contains(other, shown)) && seen.push(other) > 0;
  return {
    rule: report.idSuffix === undefined ? rule.id : `${rule.idPrefix}${report.idSuffix}`,
    level: assumptions.length > 0 ? "note" : unpinned && level === "error" ? "warning" : level,
    message: withAssumptions(report.message + hedge, assumptions),
    help: report.help + (moved?.isCall ? IN_MODULE : ""),
    main,
    related: related.filter((other) => isNew(other.range)),
    resource: instance?.resource.address,
    assumptions: assumedNames(assumptions),
    fix: fixOf(report, assumptions, isOwn),
    mistake: report.mistake,
    scalar: report.at instanceof Field && isPrimitive(report.at.value) ? report.at.value : undefined,
    // Findings that stood apart in a downloaded module may now share a place.
    variant:
      (report.variant ?? variantOf(report)) +
      (moved
        ? ` ${inDownloads.join(".")} ${instance?.resource.address} ${place instanceof Field ? place.path.join() : ""}`
        : ""),
    anchors: [
      range,
      main.range,
      ...(block ? [block.header] : []),
      ...calls.map((call) => call.block.header),
      ...sources.map((source) => source.range),
    ],
  };
}

/** YAML in a heredoc has places, but they are no nodes of the syntax tree. */
function isInEmbeddedText({ value, instance }: Field): boolean {
  return (
    instance?.resource.type.endsWith("_manifest") === true &&
    value.at !== undefined &&
    !("kind" in value.at) &&
    value.at !== value.key
  );
}

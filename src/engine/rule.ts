import { type RootChanges } from "../changes/compare.js";
import type { Range } from "../files/source.js";
import type { ProviderVersions, Versions } from "../kubernetes/api/versions.js";
import type { Cluster } from "../kubernetes/model/cluster.js";
import type { Field } from "../kubernetes/model/field.js";
import type { Owner } from "../kubernetes/model/owner.js";
import type { ReleaseChart } from "../kubernetes/releases/release-chart.js";
import type { TerraformCluster } from "../kubernetes/sources/terraform.js";
import type { ResourceInstance } from "../terraform/instances/resource-instance.js";
import type { ModuleNode } from "../terraform/load/module-tree.js";
import type { Unit } from "../terragrunt/unit.js";
import type { Level } from "./result.js";

/** A place that is no field: a block's header, a provider constraint, an expression. */
export interface Place {
  readonly range: Range;
  readonly instance?: ResourceInstance;
  /** For a place outside any resource: the module that it is in. */
  readonly node?: ModuleNode;
}

export interface RangeEdit {
  readonly range: Range;
  readonly text: string;
}

export interface RuleFix {
  readonly title: string;
  /** It cannot change what a working configuration does. */
  readonly safe: boolean;
  readonly edits: readonly RangeEdit[];
}

/**
 * Says which mistake a report is about. Reports of one mistake are shown once. Without it, that is all reports of a
 * rule at a place.
 */
export interface Mistake {
  readonly name: string;
  /**
   * How far the name reaches.
   * - nothing: it tells this mistake from others of the rule at the same place;
   * - a field: any rule may report it of that field, and the most exact one is kept;
   * - "many places": each place gets a finding, and a terminal shows them as one entry.
   */
  readonly of?: Field | "many places";
}

const MISSING = "missing";
const WRONG_VALUE = "wrong value";

export function missing(field: Field): Mistake {
  return { name: MISSING, of: field };
}

export function wrongValue(field: Field): Mistake {
  return { name: WRONG_VALUE, of: field };
}

/** Whether it is a mistake that the user's values can mend. */
export function isOfValue(mistake: Mistake | undefined): boolean {
  return mistake?.name === MISSING || mistake?.name === WRONG_VALUE;
}

/** Where rules that are on report one mistake, the finding of the rule that comes last in this list is kept. */
export const EXACTNESS = ["any field", "schema", "one kind", "root cause"] as const;

/**
 * The fields in `at`, `related` and `because` are the evidence. If one of them rests on a variable's default, the
 * finding becomes a note. If two stand under conditions that may exclude each other, it is dropped.
 */
export interface Report {
  /** The place to edit. */
  readonly at: Field | Place;
  /** What is wrong, in the user's names. */
  readonly message: string;
  /** What to do. */
  readonly help: string;
  /** A few words under the place. */
  readonly label?: string;
  /** If not the rule's own. */
  readonly level?: Level;
  /** The other side. */
  readonly related?: readonly { readonly at: Field | Place; readonly label: string }[];
  /** Evidence that is not shown. */
  readonly because?: readonly Field[];
  /** It holds whatever the defaults are, as when both sides come from the same variable. */
  readonly isCertain?: boolean;
  /** The user's cluster causes it, by its version or its policies. So it is shown for a downloaded chart's own text too. */
  readonly isCausedByCluster?: boolean;
  readonly fix?: RuleFix;
  /** For a rule with an `idPrefix`: the finding's id is the prefix and this. */
  readonly idSuffix?: string;
  readonly mistake?: Mistake;
  /** The chart whose files it rests on. Without a pinned version, the finding is at most a warning. */
  readonly chart?: ReleaseChart;
}

/** What a rule on objects sees. They may come from Terraform or from anywhere else. */
export interface RuleContext<Options = object> {
  readonly cluster: Cluster;
  readonly versions: Versions;
  readonly options: Partial<Options>;
  readonly report: (report: Report) => void;
  /** For a rule that has a part for Terraform alone. Nothing where the root has none. */
  readonly terraform?: TerraformContext<Options>;
  readonly changes?: RootChanges;
}

/** What a rule that needs Terraform sees: only Terraform's objects, each with its resource. */
export interface TerraformContext<Options = object> extends RuleContext<Options> {
  readonly cluster: TerraformCluster;
  readonly versions: ProviderVersions;
  /** Where the root is a Terragrunt unit. */
  readonly unit?: Unit;
}

/** What a rule on changes sees: the working tree, and how it differs from a commit. */
export interface ChangeContext extends TerraformContext {
  readonly changes: RootChanges;
}

export interface RuleInfo {
  /** Also the name of its file, its test cases and its page. */
  readonly id: string;
  /** One sentence, without a full stop. */
  readonly summary: string;
  /** The level of its findings, unless a report gives another. */
  readonly level: Level;
  /** It offers a fix for some of its findings. */
  readonly fixable?: boolean;
  /** Its findings say that a text does not parse. No fix or migration may cause one. */
  readonly reportsSyntax?: boolean;
  /** It compares with a commit, and so finds nothing in a plain run. */
  readonly isOnChanges?: boolean;
  /** Its subject, and the name of its folder. */
  readonly group?: string;
  /** Its findings may have ids of their own that start with this. Its page and its settings hold for them too. */
  readonly idPrefix?: string;
}

/** A rule with options also lists them in data/config.schema.json. */
export interface Rule<Context = RuleContext> extends RuleInfo {
  /** How closely its findings describe a `Mistake`. Default: "one kind". */
  readonly exactness?: (typeof EXACTNESS)[number];
  /** Runs once for each root. */
  check(context: Context): void;
}

/** The rules of one subject. They have a folder of its name. */
export interface RuleGroup<T extends RuleInfo = Rule> {
  readonly name: string;
  readonly subject: string;
  readonly rules: readonly T[];
}

export function defineRule<Options = object>(rule: Rule<RuleContext<Options>>): Rule {
  return rule;
}

/** For a rule that needs Terraform. It does not run on a root without any. */
export function defineTerraformRule<Options = object>(rule: Rule<TerraformContext<Options>>): Rule {
  return { ...rule, check: ({ terraform }: RuleContext<Options>) => terraform && rule.check(terraform) };
}

export function defineChangeRule(rule: Rule<ChangeContext>): Rule {
  return {
    ...rule,
    isOnChanges: true,
    check: ({ terraform, changes }: RuleContext) => terraform && changes && rule.check({ ...terraform, changes }),
  };
}

/** Where an owner is declared: for a resource, the header of its block. */
export function placeOf({ header, instance }: Owner): Place {
  return { range: header, instance };
}

/** The rule that gives the findings of an id. */
export function ruleOf<T extends RuleInfo>(id: string, rules: readonly T[]): T | undefined {
  return rules.find((rule) => rule.id === id || (rule.idPrefix !== undefined && id.startsWith(rule.idPrefix)));
}

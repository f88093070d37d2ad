import { type RootChanges } from "../../changes/compare.js";
import { causeOf } from "../../files/file-system.js";
import { ProviderVersions, Versions } from "../../kubernetes/api/versions.js";
import type { Cluster } from "../../kubernetes/model/cluster.js";
import { terraformIn } from "../../kubernetes/sources/terraform.js";
import { startOf } from "../../terraform/load/loader.js";
import type { Unit } from "../../terragrunt/unit.js";
import { mostExact } from "../findings/choose.js";
import { type Draft, draftOf } from "../findings/draft.js";
import { fittedToCharts } from "../findings/in-charts.js";
import type { IsOwn } from "../findings/inputs.js";
import { atUnitInputs } from "../findings/unit-inputs.js";
import type { Report, Rule } from "../rule.js";
import type { Project } from "../run/project.js";
import type { Notice } from "./not-checked.js";
import type { Root } from "./root.js";

/** What rules run on. `Root` is one, and needs no Terraform to be. */
export interface Checked extends Pick<Root, "directory" | "environment" | "settings"> {
  readonly cluster: Cluster;
  readonly unit?: Unit;
}

/** The rules that are on for any file of a root. */
function rulesFor({ settings }: Project, { directory, cluster }: Checked, rules: readonly Rule[]): Rule[] {
  const isOnIn = (id: string, file: string): boolean => settings.rule(id, file).level !== "off";
  return rules.filter(({ id }) => isOnIn(id, directory) || cluster.files.some(({ file }) => isOnIn(id, file.path)));
}

/** The findings of the rules that are on, one for each mistake, and the rules that failed. */
export function runRules(
  project: Project,
  root: Checked,
  rules: readonly Rule[],
  changes?: RootChanges,
): { drafts: readonly Draft[]; bugs: Notice[] } {
  const { directory, settings, unit } = root;
  const cluster = root.cluster.whole;
  const { kubernetesVersion, oldestKubernetes, providerVersion, helmProviderVersion } = settings;
  const versions = new Versions(kubernetesVersion, oldestKubernetes);
  const own = terraformIn(cluster);
  const providers =
    own &&
    new ProviderVersions(own.configuration, kubernetesVersion, providerVersion, helmProviderVersion, oldestKubernetes);
  const isOwn: IsOwn = ({ file }) => !cluster.loader.isDownloaded(file.path);
  const drafts: Draft[] = [];
  const bugs: Notice[] = [];
  for (const rule of rulesFor(project, root, rules)) {
    const options = project.settings.rule(rule.id, directory);
    const report = (given: Report): void => {
      const fitted = fittedToCharts(cluster, rule, given);
      const placed = fitted && draftOf(rule, fitted, isOwn);
      const draft = placed && unit ? atUnitInputs(placed, fitted, unit, isOwn) : placed;
      if (draft && project.settings.rule(draft.rule, draft.main.range.file.path).level !== "off") drafts.push(draft);
    };
    const terraform = own && providers && { cluster: own, unit, versions: providers, options, report };
    try {
      rule.check({ cluster, versions, options, report, terraform, changes });
    } catch (error) {
      const message = `the rule ${rule.id} failed on this module, which is a bug in tfkubelint: ${causeOf(error)}`;
      bugs.push({ at: startOf(directory), message });
    }
  }
  return { drafts: mostExact(drafts, rules), bugs };
}

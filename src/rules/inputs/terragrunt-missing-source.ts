import { relativePath } from "../../files/paths.js";
import { mayAppearLater, nearestPath } from "../../terraform/missing-files.js";
import type { Unit } from "../../terragrunt/unit.js";
import type { Absence } from "../../terragrunt/working-copy.js";
import { attributeOf, defineTerraformRule, type Report, type TerraformCluster } from "../api.js";
import { inputFaultsIn } from "./input-faults.js";

function missingFolder({ configuration }: TerraformCluster, { source }: Unit): Report | undefined {
  if (source.kind !== "missing") return undefined;
  const { at, path } = source;
  const isInRepository = configuration.run.access.resolvePath(path) !== undefined;
  if (!isInRepository || mayAppearLater(configuration, path)) return undefined;
  const shown = (folder: string): string => `"${relativePath(configuration.repository, folder)}"`;
  const meant = nearestPath(configuration.loader.files, path, "directory");
  return {
    at: { range: at },
    mistake: { name: path },
    message: `the source folder ${shown(path)} does not exist, so Terragrunt stops`,
    help: meant ? `did you mean ${shown(meant)}?` : "correct the path; a relative one starts at the unit's folder",
  };
}

/** Something that the module's code needs, by its path from the root module. */
interface Need {
  readonly what: "chart" | "file" | "module";
  readonly path: string;
  readonly at: Report["at"];
}

function needsOf(cluster: TerraformCluster, { copy }: Unit): Need[] {
  const { nodes, root } = cluster.configuration.tree;
  const charts = cluster.allReleases.flatMap(({ source, root: release }): Need[] =>
    source.kind === "missing" ? [{ what: "chart", path: source.written, at: release.get("chart") }] : [],
  );
  const files = inputFaultsIn(cluster).flatMap(({ fault, field, isConditional }): Need[] => {
    if (fault.kind !== "missing file" || fault.written.kind !== "string" || fault.marks?.sensitive) return [];
    const isInUnit = cluster.configuration.wrapper?.files.has(fault.at.file.path) === true;
    return isConditional || isInUnit ? [] : [{ what: "file", path: fault.written.value, at: field }];
  });
  const modules = nodes.flatMap((node): Need[] => {
    const from = relativePath(root.module.directory, node.module.directory);
    // If this module is itself missing from the copy, that is reported, and its own calls are not.
    if (copy.absenceOf(from)) return [];
    return [...node.module.calls.values()].flatMap(({ source, block }) => {
      const range = attributeOf(block, "source");
      return range && source?.startsWith(".") ? { what: "module", path: `${from}/${source}`, at: { range, node } } : [];
    });
  });
  return [...charts, ...files, ...modules];
}

function causeAndCure(absence: Absence, { sourceAt }: Unit): [cause: string, help: string] {
  switch (absence) {
    case "excluded":
      return ["exclude_from_copy leaves it out", "take it out of exclude_from_copy"];
    case "hidden":
      return ["names that start with a dot are left out", "add it to include_in_copy, or rename it"];
    case "removed":
      return ["a disabled generate block deletes it", 'set if_disabled = "skip" in that block'];
    case "outside":
      return sourceAt
        ? ["it lies outside the folder that is copied", 'put "//" into source, after a folder that holds both']
        : [
            "from Terragrunt 1.0 on, only the unit's own folder is copied there",
            'pass its path as an input that starts with get_terragrunt_dir(); on an older Terragrunt, set terragrunt_version_constraint = "< 1.0"',
          ];
  }
}

function notCopied({ what, at }: Need, absence: Absence, unit: Unit): Report {
  const [cause, help] = causeAndCure(absence, unit);
  return {
    at,
    level: unit.runsInCache ? "error" : "warning",
    message: `this ${what} is not in .terragrunt-cache, where Terraform runs: ${cause}`,
    related: unit.sourceAt ? [{ at: { range: unit.sourceAt }, label: "what Terragrunt copies" }] : [],
    help,
  };
}

export default defineTerraformRule({
  id: "terragrunt-missing-source",
  summary: "The local source of a Terragrunt unit must exist, and its copy must hold all that the module needs",
  level: "error",
  check({ cluster, unit, report }) {
    if (!unit) return;
    const lacking = needsOf(cluster, unit).flatMap((need) => {
      const absence = unit.copy.absenceOf(need.path);
      return absence && !unit.runsHooks ? notCopied(need, absence, unit) : [];
    });
    for (const found of [missingFolder(cluster, unit), ...lacking]) if (found && !unit.mayNotRunHere) report(found);
  },
});

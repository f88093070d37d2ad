import { relativePath } from "../../files/paths.js";
import { isRunDirectly, mayAppearLater, nearestPath, startsFromModule } from "../../terraform/missing-files.js";
import { defineTerraformRule, isAssumed, type Report, type TerraformCluster } from "../api.js";
import { inputFaultsIn, type PlacedFault } from "./input-faults.js";

function missingFile(
  { configuration }: TerraformCluster,
  { fault, field, isConditional }: PlacedFault,
): Report | undefined {
  // A default is a guess at what a caller will name, and a sensitive path must not be shown.
  if (fault.kind !== "missing file" || fault.marks?.sensitive || isAssumed(fault.marks)) return undefined;
  const root = configuration.tree.root.module;
  const meant = nearestPath(configuration.loader.files, fault.file);
  const mayBeElsewhere = !startsFromModule(fault.written) && !isRunDirectly(root) && !configuration.wrapper;
  // The user who turns such a block on may be expected to supply the file.
  if ((!meant && (isConditional || mayBeElsewhere)) || mayAppearLater(configuration, fault.file)) return undefined;
  const isInUnit = configuration.wrapper?.files.has(fault.at.file.path) === true;
  const start = (isInUnit && configuration.wrapper?.folder) || root.directory;
  const shown = (file: string): string => `"${relativePath(start, file)}"`;
  return {
    at: field,
    mistake: { name: fault.file },
    message: `the file ${shown(fault.file)} does not exist, so the plan fails`,
    help: meant
      ? `did you mean ${shown(meant)}?`
      : "correct the path, or add the file; if a step writes it before Terraform runs, list it in .gitignore",
  };
}

export default defineTerraformRule({
  id: "unreadable-file",
  summary: "A file that an object or a release is made from must exist, and be UTF-8",
  level: "error",
  check({ cluster, report }) {
    for (const placed of inputFaultsIn(cluster)) {
      const { fault, field } = placed;
      const missing = missingFile(cluster, placed);
      if (missing) report(missing);
      if (fault.kind !== "not UTF-8" || fault.marks?.sensitive) continue;
      report({
        at: field,
        message: `the file "${relativePath(cluster.configuration.tree.root.module.directory, fault.file)}" is not UTF-8, so the plan fails`,
        label: "Latin-1 or UTF-16, perhaps",
        help: "save it as UTF-8; if it is not text, read it with filebase64",
      });
    }
  },
});

import { textsIn } from "../../hcl/walk.js";
import { type ChartSource, nearestFolder } from "../../kubernetes/releases/chart-source.js";
import { modulesIn } from "../../terraform/load/module-tree.js";
import { isRunDirectly, mayAppearLater, startsFromModule } from "../../terraform/missing-files.js";
import { attributeOf, defineTerraformRule, type HelmRelease, type Report } from "../api.js";

type Source<Kind> = Extract<ChartSource, { kind: Kind }>;

/** Helm starts a relative path at the root module. For a module that is called from elsewhere, that is another folder. */
function startsHere({ instance, root }: HelmRelease): boolean {
  const { declarations } = instance.module.configuration.root;
  const isRoot = isRunDirectly(declarations) || declarations.variables.size === 0;
  return isRoot || ["chart", "repository"].some((name) => startsFromModule(root.get(name).value));
}

/** The configuration itself adds repositories, or says where their list is. */
function addsRepositories({ instance }: HelmRelease): boolean {
  const { block: provider } = instance.provider;
  const resources = modulesIn(instance.module.configuration.tree).flatMap((module) => module.resources);
  return (
    (provider !== undefined && attributeOf(provider, "repository_config_path") !== undefined) ||
    resources.some(({ type, block }) => type === "helm_repository" || /\brepo\s+add\b/.test(textsIn(block).join(" ")))
  );
}

function missingPath(release: HelmRelease, { path, written }: Source<"missing">): Report | undefined {
  const { configuration } = release.instance.module;
  if (!startsHere(release) || mayAppearLater(configuration, `${path}/Chart.yaml`)) return undefined;
  const meant = nearestFolder(configuration.loader.files, path);
  const isName = !/[./]/.test(written);
  return {
    at: release.root.get("chart"),
    because: [release.root.get("repository")],
    message: isName
      ? `the chart "${written}" has no repository, and is no folder either`
      : `there is no chart at ${written}`,
    help: meant
      ? `did you mean the folder "${meant}"?`
      : isName
        ? "set repository to the URL that the chart comes from"
        : 'correct the path; it starts at the root module, unless it starts with "${path.module}"',
  };
}

function hiddenChart(release: HelmRelease, { written, hides }: Source<"local">): Report | undefined {
  if (!hides || !startsHere(release)) return undefined;
  const isChart = release.chart?.tree !== undefined;
  return {
    at: release.root.get("chart"),
    because: [release.root.get("repository")],
    level: isChart ? "warning" : "error",
    message: `Helm loads "${written}" from the root module's folder, and not from ${hides.repository}${isChart ? "" : ", and fails as it is no chart"}`,
    help: isChart
      ? "remove repository and version if the local chart is meant; if not, rename its folder"
      : `rename "${written}" in that folder`,
  };
}

function repositoryAlias(release: HelmRelease, { alias, name }: Source<"alias">): Report | undefined {
  const { root } = release;
  if (addsRepositories(release)) return undefined;
  return {
    at: root.get(root.get("repository").isEmpty ? "chart" : "repository"),
    level: "warning",
    message: `the repository "${alias}" is known only on machines where helm repo add has named it`,
    help: `write chart = "${name}", and set repository to the URL`,
  };
}

/** `repo/chart` is how the command line names a chart. An index has it under that name only where it joins several repositories. */
function prefixedName({ root }: HelmRelease): Report | undefined {
  const [at, repository] = [root.get("chart"), root.get("repository")];
  const [, alias, name] = /^([\w-]+)\/([\w-]+)$/.exec(at.text ?? "") ?? [];
  if (!alias || !repository.text?.startsWith("http")) return undefined;
  return {
    at,
    because: [repository],
    level: alias === name || repository.text.includes(alias) ? "warning" : "note",
    message: `with repository set, Helm looks in its index for a chart with the whole name ${at}`,
    help: `write chart = "${name}"`,
  };
}

function folderAsRepository(release: HelmRelease, { isFileUrl }: Source<"folder as repository">): Report {
  return {
    at: release.root.get("repository"),
    because: [release.root.get("chart")],
    // A plugin of Helm's can add a protocol.
    level: isFileUrl ? "warning" : "error",
    message: `Helm takes ${isFileUrl ? "a file URL" : "an absolute path"} in repository for the address of a server, and fails with "could not find protocol handler"`,
    help: "remove repository, and give the whole path of the chart's folder in chart",
  };
}

function sourceFault(release: HelmRelease): Report | undefined {
  const { source } = release;
  switch (source.kind) {
    case "missing":
      return missingPath(release, source);
    case "local":
      return hiddenChart(release, source);
    case "alias":
      return repositoryAlias(release, source);
    case "folder as repository":
      return folderAsRepository(release, source);
    default:
      return prefixedName(release);
  }
}

export default defineTerraformRule({
  id: "helm-chart-source",
  summary: "Helm must find the chart that is meant, on every machine",
  level: "error",
  check({ cluster, report }) {
    for (const release of cluster.allReleases) {
      const found = sourceFault(release);
      if (found) report({ ...found, chart: release.chart });
    }
  },
});

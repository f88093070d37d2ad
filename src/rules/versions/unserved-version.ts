import { versionIn } from "../../kubernetes/custom/definitions.js";
import { type Operator, OPERATORS, type Removal } from "../../kubernetes/custom/operators.js";
import { admittedRange } from "../../terraform/version-constraint.js";
import {
  type Cluster,
  defineRule,
  definitionFor,
  type Field,
  isAssumed,
  type KubeObject,
  type Level,
  type Release,
  type Report,
} from "../api.js";
import { oneOf } from "../shared/wording.js";

function byDefinition(object: KubeObject, definition: Field): Report | undefined {
  const versions = definition.get("spec", "versions");
  const version = versionIn(definition, object);
  const served = versions
    .items()
    .filter((one) => one.get("served").text === "true" && one.get("deprecated").text !== "true");
  const common = {
    at: object.get("apiVersion"),
    because: [object.get("kind"), definition],
    help:
      served.length > 0
        ? `use version ${oneOf(served.map((one) => one.get("name").text ?? "?"))}, and check the fields against it`
        : "install a definition that serves it",
  };
  const isListedInFull =
    versions.isComplete && versions.items().length > 0 && versions.items().every((one) => one.get("name").text);
  if (version ? version.get("served").text === "false" : isListedInFull)
    return { ...common, message: `${object} uses ${object.apiVersion}, which its definition does not serve` };
  if (version?.get("deprecated").text !== "true") return undefined;
  return {
    ...common,
    level: "note",
    message: `${object} uses ${object.apiVersion}, which its definition marks as deprecated`,
  };
}

/** With these off, the definitions come from somewhere else, in a version that the release does not tell. */
const INSTALLS_DEFINITIONS = ["installCRDs", "crds.enabled"];

function installs(release: Release, { charts }: Operator): boolean {
  const { chartName, options, source } = release;
  const name = source.kind === "remote" ? source.chart.name : chartName.chart.text;
  // A folder with the operator's name may hold anything.
  if (source.kind === "local" || !charts.includes(name?.replace(/.*\//, "") ?? "")) return false;
  const switches = INSTALLS_DEFINITIONS.map((value) => release.chartValue(value).text);
  return options.skipsDefinitions.text !== "true" && (switches.includes("true") || !switches.includes("false"));
}

function versionOf({ chartName, source }: Release): Field {
  const written = chartName.version.or("");
  const tag = written.text === "" && source.kind === "remote" ? (source.chart.digest ?? source.chart.version) : "";
  return tag ? written.with({ kind: "string", value: tag }) : written;
}

/** Nothing if a release here installs the operator, and may install one that still serves the version. */
function levelOf(
  { releases }: Cluster,
  operator: Operator,
  { release, chartRelease = release, isOld, servedWith }: Removal,
): Level | undefined {
  const installing = releases.filter((one) => installs(one, operator));
  if (installing.length === 0) return isOld ? "warning" : "note";
  if (servedWith && installing.some((one) => one.chartValue(servedWith).or("false").text !== "false")) return undefined;
  const versions = installing.map(versionOf);
  // Without a version, a new install gets the newest.
  if (versions.every(({ text }) => text === "")) return "warning";
  const isPast = ({ text, marks }: Field): boolean =>
    !isAssumed(marks) &&
    /^v?\d+\.\d+\.\d+$/.test(text ?? "") &&
    admittedRange([text ?? "", `>= ${chartRelease}`]) !== undefined;
  return versions.every(isPast) ? "error" : undefined;
}

function byOperator(cluster: Cluster, object: KubeObject): Report | undefined {
  const name = `${object.apiVersion} ${object.kind}`;
  for (const operator of OPERATORS) {
    const removal = operator.removals?.find(({ of }) => of.test(name));
    const level = removal && levelOf(cluster, operator, removal);
    if (!removal || !level) continue;
    return {
      at: object.get("apiVersion"),
      level,
      mistake: { name: `${object.apiVersion} is removed`, of: "many places" },
      because: [object.get("kind")],
      message: `${object} uses ${object.apiVersion}, which ${operator.name} does not serve from release ${removal.release.replace(/\.0$/, "")} on`,
      help: `use ${removal.replacement}, and check the fields against it${level === "error" ? "" : `; on an older ${operator.name.replace(/^the /, "")}, do so before you upgrade`}`,
    };
  }
  return undefined;
}

export default defineRule({
  id: "unserved-version",
  summary: "A custom resource must use a version that its definition serves",
  level: "error",
  check({ cluster, report }) {
    for (const object of cluster.objects()) {
      if (object.isBuiltIn || object.apiVersion === undefined) continue;
      const definition = definitionFor(cluster, object);
      const mayBeUsers = object.origin.isManifest || object.origin.template !== undefined;
      const found = definition ? byDefinition(object, definition) : mayBeUsers && byOperator(cluster, object);
      if (found) report(found);
    }
  },
});

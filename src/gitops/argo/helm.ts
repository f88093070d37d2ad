import path from "node:path";
import picomatch from "picomatch";
import type { Field } from "../../kubernetes/model/field.js";
import type { Owner } from "../../kubernetes/model/owner.js";
import type { ChartSource } from "../../kubernetes/releases/chart-source.js";
import { standingAt, unknownAt } from "../../kustomize/nodes.js";
import { documentsInFile } from "../../kustomize/yaml.js";
import { namesCredential } from "../../values/credential-names.js";
import { NULL, string, type Value } from "../../values/value.js";
import { Checkout } from "../checkout.js";
import { DeclaredRelease, type ReleaseDeclaration, valuesInText } from "../declared-release.js";
import type { Deployment } from "../deployment.js";
import { switchOf } from "../switch.js";
import { walk } from "../walk.js";
import { hasSyncOption, sourcesOf } from "./application.js";
import { globMatcher } from "./glob.js";
import { withoutBuildVariables } from "./kustomize.js";

/** The checkout and the folder that the name of a values file starts from. Nothing if they are not at hand. */
function startOf(
  deployment: Deployment,
  name: string,
  chart: ChartSource,
  own: Checkout | undefined,
): [Checkout, string, string] | undefined {
  const top = deployment.context.builder.files.repository;
  const [, reference, rest = ""] = /^\$([\w-]+)\/(.*)$/.exec(name) ?? [];
  if (reference === undefined) {
    if (!own || chart.kind !== "local" || /\$|:\/\//.test(name)) return undefined;
    return [own, name.startsWith("/") ? top : chart.path, name.replace(/^\/+/, "")];
  }
  const source = sourcesOf(deployment.spec).find((one) => one.get("ref").text === reference);
  const checkout =
    source && new Checkout(deployment, { url: source.get("repoURL"), revision: source.get("targetRevision") });
  return checkout && !checkout.isElsewhere && !checkout.isOtherRevision && !rest.includes("$")
    ? [checkout, top, rest]
    : undefined;
}

function valuesInFiles(deployment: Deployment, helm: Field, chart: ChartSource, own: Checkout | undefined): Value[] {
  const { attempt, context } = deployment;
  const { files } = context.builder;
  const names = helm.get("valueFiles");
  const mayBeMissing = helm.get("ignoreMissingValueFiles").or("false").text;
  const layers = names.items().flatMap((name): Value[] => {
    const start = name.text === undefined || name.value.when ? undefined : startOf(deployment, name.text, chart, own);
    if (!start) return [unknownAt(name.value)];
    const [checkout, folder, rest] = start;
    const file = files.resolve(folder, rest, name.range);
    // The chart has these already, and they are not the user's settings.
    if (chart.kind === "local" && file === path.join(chart.path, "values.yaml") && name.name === 0) return [];
    const { base, isGlob } = picomatch.scan(files.nameOf(file));
    const searched = path.join(files.repository, base);
    const found = !isGlob
      ? [file]
      : files.kind(searched) === "directory"
        ? walk(files, searched, () => true).filter((one) => globMatcher(files.nameOf(file), false)(files.nameOf(one)))
        : [];
    const present = found.filter((one) => files.kind(one) === "file");
    if (present.length > 0)
      return present.map((one) => documentsInFile(files.source(one, name.range), "kubernetes")[0] ?? NULL);
    if (!checkout.isCertain || deployment.mayBeUnselected || mayBeMissing === undefined) return [unknownAt(name.value)];
    if (mayBeMissing === "true") return [];
    attempt.evidence = [name];
    throw files.missing(file, name.range);
  });
  return names.isComplete ? layers : [...layers, unknownAt(names.value)];
}

/** Argo CD escapes the commas of a value, unless it is a list in braces. */
function asPassed(value: Value): Value {
  if (value.kind !== "string" || /^\{.*\}$/s.test(value.value) || !value.value.includes(",")) return value;
  return standingAt(value, string(value.value.replace(/(?<!\\),/g, "\\,")));
}

function parametersOf(helm: Field): NonNullable<ReleaseDeclaration["parameters"]> {
  return ["parameters", "fileParameters"].flatMap((list) => {
    const all = helm.get(list);
    const entries = [...all.items(), ...(all.isComplete ? [] : [all.with({ kind: "unknown", at: all.range })])];
    return entries.map((entry) => {
      const [name, written] = [entry.get("name"), entry.get("value").or("")];
      const isKnown = list === "parameters" && !entry.value.when;
      const value = written.with(
        isKnown ? asPassed(withoutBuildVariables(written.value)) : { kind: "unknown", at: entry.range },
      );
      const forces = entry.get("forceString").or("false").text;
      const type = !isKnown || forces === undefined ? "unknown" : forces === "true" ? "string" : "auto";
      return { entry, name, value, type, isSecret: namesCredential(name.text ?? "") } as const;
    });
  });
}

/** The release of one source. `checkout` is where a chart in a folder comes from. */
export function releaseOf(
  deployment: Deployment,
  owner: Owner,
  source: Field,
  chart: ChartSource,
  checkout?: Checkout,
): DeclaredRelease {
  const { context, object, spec } = deployment;
  const helm = source.get("helm");
  const firstGiven = (own: Field, other: Field): Field => (own.isEmpty ? other : own);
  const [structured, text] = [helm.get("valuesObject"), helm.get("values")];
  const inline = !structured.isAbsent ? structured.value : text.isEmpty ? NULL : valuesInText(text);
  const namespace = firstGiven(helm.get("namespace"), spec.get("destination", "namespace"));
  // Today's values are not held against the chart of another revision.
  const isCompared = !checkout?.isOtherRevision;
  const parameters = parametersOf(helm);
  const hasOwnValues = inline !== NULL || parameters.length > 0;
  return new DeclaredRelease(context, {
    owner,
    root: source,
    name: firstGiven(helm.get("releaseName"), object.name),
    namespace: namespace.isEmpty ? namespace.with({ kind: "unknown" }) : namespace,
    chartName: {
      chart: firstGiven(source.get("chart"), source.get("path")),
      repository: source.get("repoURL"),
      version: source.get("targetRevision"),
    },
    source: chart,
    values: [
      ...valuesInFiles(deployment, helm, chart, checkout),
      isCompared || !hasOwnValues ? inline : { kind: "unknown", at: helm.range },
    ],
    parameters: isCompared ? parameters : [],
    createsNamespace: hasSyncOption(spec, "CreateNamespace=true"),
    skipsDefinitions: switchOf(helm.get("skipCrds")),
    skipsHooks: false,
  });
}

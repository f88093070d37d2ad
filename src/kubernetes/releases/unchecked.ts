import { contains, type Range } from "../../files/source.js";
import type { Dependency } from "../../helm/chart/metadata.js";
import type { RenderGap } from "../../helm/render/render.js";
import type { Cluster } from "../model/cluster.js";
import type { Field } from "../model/field.js";
import type { ChartSource } from "./chart-source.js";
import { remoteDependency } from "./chart-store.js";
import type { ChartStop, ReleaseChart } from "./release-chart.js";
import type { Release, UnknownText } from "./release.js";
import { describeRemote } from "./remote-chart.js";
import { whyUnknown } from "./why-unknown.js";

/** With one of these, nothing inside the chart was checked. */
const OF_WHOLE_CHART = [
  "not-in-cache",
  "damaged-cache",
  "unknown-source",
  "secret-source",
  "outside-repository",
  "repository-alias",
  "not-found",
  "unknown-kube-version",
  "sealed-file",
  "unreadable-chart",
  "limit",
  "bug",
] as const;

export type UncheckedCode =
  | (typeof OF_WHOLE_CHART)[number]
  | "dependency-not-in-cache"
  | "missing-dependency"
  | "postrender"
  | "unknown-values"
  | "unreadable-values"
  | "unknown-document"
  | "failing-template"
  | "unevaluated-function";

/** One thing of a release that was not checked. `cause` and `cure` start in lower case, and hold no secret. */
export interface UncheckedPart {
  readonly release: Release;
  readonly code: UncheckedCode;
  readonly range: Range;
  readonly cause: string;
  readonly cure: string;
}

type Gap = Omit<UncheckedPart, "release" | "range"> & { readonly at?: Field };

const FETCH = "run with --fetch, which downloads it";
const GIVE_VALUE = "write the value in the configuration, or give its variable with --var or --var-file";

export function isWholeChart({ code }: UncheckedPart): boolean {
  return OF_WHOLE_CHART.some((whole) => whole === code);
}

/** It makes the run incomplete, and so is also one of the run's skips, with `isLimit`. */
export function isAmongLimits({ code }: UncheckedPart): boolean {
  return code === "unreadable-chart" || code === "limit" || code === "bug";
}

function sourceGap(source: ChartSource): Gap | undefined {
  switch (source.kind) {
    case "local":
      return undefined;
    case "remote":
      return { code: "not-in-cache", cause: `${describeRemote(source.chart)} is not in the chart cache`, cure: FETCH };
    case "unknown": {
      const { argument, field: at } = source;
      return { code: "unknown-source", at, cause: `its ${argument} ${whyUnknown(at)}`, cure: GIVE_VALUE };
    }
    case "secret":
      return {
        code: "secret-source",
        cause: `its ${source.argument} is a sensitive value`,
        cure: "give a login in repository_username and repository_password, and keep the chart's address free of secrets",
      };
    case "outside":
      return {
        code: "outside-repository",
        cause: "the chart's path leads out of the repository, or out of the folder that Terragrunt copies",
        cure: "keep the chart in the repository, or install it from a chart repository",
      };
    case "generated":
      return {
        code: "outside-repository",
        cause: "a generate block of Terragrunt writes a file of the chart",
        cure: "keep that file in the chart's folder, or in a folder of that name in the unit",
      };
    case "alias":
      return {
        code: "repository-alias",
        cause: `its repository "${source.alias}" is a name that only helm repo add gives a URL`,
        cure: "set repository to the URL",
      };
    case "missing":
      return {
        code: "not-found",
        cause: source.isLeftOut
          ? `Terragrunt does not copy ${source.written} to where Terraform runs`
          : `there is no chart at ${source.written}`,
        cure: "correct the path, or lint after the step that writes the chart",
      };
    case "folder as repository":
      return {
        code: "not-found",
        cause: "its repository is a folder, and not the URL of a server",
        cure: "remove repository, and give the whole path in chart",
      };
  }
}

const CURE_OF_STOP: Readonly<Record<ChartStop["code"], string>> = {
  "damaged-cache": "delete the archive from the chart cache, and run with --fetch",
  "sealed-file": 'decrypt the file first, or run "git lfs pull"',
  "unreadable-chart": "make every file of the chart readable, inside the repository",
  limit: "make the chart smaller, or leave its folder out of the run",
  bug: "report it as a bug in tfkubelint",
};

function chartGap({ release, tree, target, stop, fault }: ReleaseChart): Gap | undefined {
  if (stop) return { ...stop, cure: CURE_OF_STOP[stop.code] };
  // A chart that Helm cannot load gets a finding, so it is not listed here.
  if (!tree) return fault ? undefined : sourceGap(release.source);
  if (target) return undefined;
  const { asksCluster, version } = release.capabilities;
  const at = asksCluster.text === undefined ? asksCluster : version;
  const problem = at.text === undefined ? whyUnknown(at) : "is no version such as 1.34";
  return { code: "unknown-kube-version", at, cause: `its ${at.name} ${problem}`, cure: GIVE_VALUE };
}

function dependencyGap(chart: ReleaseChart, dependency: Dependency): Gap {
  const cause = `the dependency ${dependency.name} is not in the chart's charts folder`;
  return chart.tree?.chart.isLoose && remoteDependency(dependency)
    ? { code: "dependency-not-in-cache", cause: `${cause} or in the chart cache`, cure: FETCH }
    : { code: "missing-dependency", cause, cure: "run helm dependency build on the chart" };
}

function renderGap({ kind, name }: RenderGap): Gap {
  const cure = "check the output of helm template with another tool";
  switch (kind) {
    case "function":
      return { code: "unevaluated-function", cause: `the template function ${name} is not evaluated`, cure };
    case "document":
      return {
        code: "unknown-document",
        cause: `a document of ${name} rests on something unknown, such as a value or a lookup`,
        cure: `give the release's variables with --var or --var-file, or ${cure}`,
      };
    case "yaml":
      return { code: "unknown-document", cause: `a document of ${name} could not be read as YAML`, cure };
    case "template":
      return {
        code: "failing-template",
        cause: `${name} fails, and it is not known whether its subchart is on`,
        cure: "give the value that turns the subchart on or off",
      };
  }
}

function valuesGaps(release: Release): Gap[] {
  const { unknownTexts, owner } = release;
  // A rule reports that, so it is not listed here.
  const isInvalid = ({ text }: UnknownText): boolean =>
    owner.instance?.scope.run.faults.some(
      ({ kind, usedAt }) => kind === "invalid YAML" && contains(usedAt, text.range),
    ) === true;
  return unknownTexts
    .filter((text) => !isInvalid(text))
    .map(({ text: at, reason }) =>
      reason === undefined
        ? { code: "unknown-values", at, cause: `a part of its values ${whyUnknown(at)}`, cure: GIVE_VALUE }
        : {
            code: "unreadable-values",
            at,
            cause: `a part of its values is not read: ${reason}`,
            cure: "make sure that it is plain YAML, and is there when you lint",
          },
    );
}

function gapsOf(chart: ReleaseChart): Gap[] {
  const { release, tree, rendering } = chart;
  const whole = chartGap(chart);
  const postrender = release.postRenderer;
  const afterwards: Gap = {
    code: "postrender",
    at: postrender,
    cause: "its postrender program may change any object, so only its values are checked",
    cure: "check the program's output with another tool",
  };
  if (!rendering) return [...(whole ? [whole] : []), ...valuesGaps(release).filter(isUnreadable)];
  return [
    ...(whole ? [whole] : []),
    ...(tree?.missing ?? []).map((dependency) => dependencyGap(chart, dependency)),
    ...valuesGaps(release),
    ...(postrender.isEmpty ? rendering.gaps.map(renderGap) : [afterwards]),
  ];
}

function isUnreadable({ code }: Gap): boolean {
  return code === "unreadable-values";
}

/** What could not be checked in the releases of a root. Ask after the rules have run, as they look further into charts. */
export function uncheckedParts({ charts }: Pick<Cluster, "charts">): UncheckedPart[] {
  return charts.flatMap((chart) => {
    const { release } = chart;
    const { header } = release.owner;
    return gapsOf(chart).map(({ code, at, cause, cure }) => ({
      release,
      code,
      range: at?.range ?? header,
      cause,
      cure,
    }));
  });
}

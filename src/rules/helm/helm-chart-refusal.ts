import { defineRule, type ReleaseChart, type Report, type Versions } from "../api.js";
import { failureReport, templateOf } from "./chart-failures.js";

const LONGEST_QUOTE = 300;

function excludesTarget(chart: ReleaseChart, versions: Versions): Report | undefined {
  const { asksCluster, version: given } = chart.release.capabilities;
  const constraint = chart.excludedTarget;
  if (constraint === undefined) return undefined;
  const asksNoCluster = asksCluster.text !== "true";
  const isGuess = !asksNoCluster && versions.givenKubernetes === undefined;
  return {
    at: given.isAbsent ? chart.at : given,
    chart,
    level: isGuess ? "note" : "error",
    message: `${chart} needs Kubernetes ${constraint}, and ${asksNoCluster ? "helm_template assumes" : isGuess ? "the newest is" : "the target is"} ${(!asksNoCluster && chart.target?.gitVersion?.slice(1)) || chart.target?.kubernetes}`,
    help: asksNoCluster
      ? "set kube_version to the cluster's version"
      : `use a version of the chart that supports the cluster${isGuess ? "; --kubernetes-version says which version the cluster has" : ""}`,
  };
}

export default defineRule({
  id: "helm-chart-refusal",
  summary: "A chart must not refuse the install, through required, fail or kubeVersion",
  level: "error",
  check({ cluster, versions, report }) {
    for (const chart of cluster.charts) {
      const excluded = excludesTarget(chart, versions);
      if (excluded) report(excluded);
      for (const failure of chart.rendering?.failures.filter(({ kind }) => kind === "refusal") ?? []) {
        const words = failure.message.replace(/\s+/g, " ");
        const wanted = failure.wanted?.join(".");
        const message = `${chart} refuses these values: ${words.length > LONGEST_QUOTE ? `${words.slice(0, LONGEST_QUOTE)}…` : words}`;
        const help = wanted
          ? `set ${wanted}, which ${templateOf(failure)} requires`
          : `change the values as the chart says; the check is in ${templateOf(failure)}`;
        report(failureReport(chart, failure, message, help));
      }
    }
  },
});

import { textValueOf } from "../../../helm/data/to-value.js";
import type { ChartDocument } from "../../../helm/render/render.js";
import { groupBy } from "../../../support/group-by.js";
import { concatenate } from "../../../values/concatenate.js";
import { marked } from "../../../values/marks.js";
import { compareStrings, object, string, type Value } from "../../../values/value.js";
import { roleOf } from "../../releases/hooks.js";
import type { ReleaseChart } from "../../releases/release-chart.js";

/** Helm prints these kinds in this order, and then all others by name. */
const INSTALL_ORDER =
  `PriorityClass Namespace NetworkPolicy ResourceQuota LimitRange PodSecurityPolicy PodDisruptionBudget
  ServiceAccount Secret SecretList ConfigMap StorageClass PersistentVolume PersistentVolumeClaim CustomResourceDefinition
  ClusterRole ClusterRoleList ClusterRoleBinding ClusterRoleBindingList Role RoleList RoleBinding RoleBindingList Service
  DaemonSet Pod ReplicationController ReplicaSet Deployment HorizontalPodAutoscaler StatefulSet Job CronJob IngressClass
  Ingress APIService`.split(/\s+/);

function inOrder(chart: ReleaseChart, documents: readonly ChartDocument[]): ChartDocument[] {
  const keyOf = (document: ChartDocument): string => {
    const kind = chart.release.root.with(document.value).get("kind").text ?? "";
    const rank = INSTALL_ORDER.indexOf(kind);
    const group = roleOf(chart, document) === "object" ? 1 : 2;
    return document.isDefinitionFile ? "0" : `${group} ${rank < 0 ? kind : 100 + rank} ${document.template}`;
  };
  return documents.toSorted((a, b) => compareStrings(keyOf(a), keyOf(b)));
}

/** The attributes of `data "helm_template"` that hold its documents. */
export function templateAttributes(chart: ReleaseChart): Map<string, Value> | undefined {
  const { root } = chart.release;
  const [definitions, noHooks, noTests] = ["include_crds", "disable_webhooks", "skip_tests"].map(
    (name) => root.get(name).or("false").text,
  );
  const isPlain = root.get("show_only").isEmpty && root.get("postrender").isEmpty && definitions && noHooks && noTests;
  if (!chart.rendering || chart.rendering.failures.length > 0 || !isPlain) return undefined;
  const shown = chart.rendering.documents.filter((document) => {
    const role = roleOf(chart, document);
    if (document.isDefinitionFile) return definitions === "true";
    return role === "object" || (role !== "dropped" && noHooks === "false" && !(noTests === "true" && role === "test"));
  });
  const textOf = (documents: readonly ChartDocument[]): Value =>
    marked(
      concatenate(
        documents.flatMap(({ template, text }) => [
          string(`---\n# Source: ${template}\n`),
          textValueOf(text, chart.at.range),
        ]),
      ),
      chart.marks,
    );
  const ordered = inOrder(chart, shown);
  const byTemplate = groupBy(ordered, ({ template }) => template.slice(template.indexOf("/") + 1));
  const isOpen = shown.some(({ value }) => value.when || value.kind === "unknown");
  const certain = [...byTemplate].filter(([, documents]) => documents.some(({ value }) => !value.when));
  return new Map([
    ["manifest", textOf(ordered)],
    ["manifests", object(new Map(certain.map(([name, documents]) => [name, textOf(documents)])), "map", isOpen)],
  ]);
}

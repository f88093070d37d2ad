import type { RuleGroup } from "../api.js";
import helmBrokenChart from "./helm-broken-chart.js";
import helmChartRefusal from "./helm-chart-refusal.js";
import helmChartSource from "./helm-chart-source.js";
import helmInvalidValue from "./helm-invalid-value.js";
import helmSetSyntax from "./helm-set-syntax.js";
import helmSetValue from "./helm-set-value.js";
import helmUnreadValue from "./helm-unread-value.js";

export const HELM: RuleGroup = {
  name: "helm",
  subject: "Helm releases, their values and their charts",
  rules: [
    helmBrokenChart,
    helmChartRefusal,
    helmChartSource,
    helmInvalidValue,
    helmSetSyntax,
    helmSetValue,
    helmUnreadValue,
  ],
};

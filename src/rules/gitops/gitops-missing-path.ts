import { defineRule } from "../api.js";
import { reportFaults } from "./faults.js";

export default defineRule({
  id: "gitops-missing-path",
  summary: "A path that Argo CD, Flux or a kustomization names must exist",
  level: "error",
  check: (context) => reportFaults(context, "missing path"),
});

import { defineRule } from "../api.js";
import { reportFaults } from "./faults.js";

export default defineRule({
  id: "gitops-build-failure",
  summary: "Kustomize, Argo CD and Flux must be able to make objects of their files",
  level: "error",
  check: (context) => reportFaults(context, "failure"),
});

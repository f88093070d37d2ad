import type { RuleGroup } from "../api.js";
import fluxDependency from "./flux-dependency.js";
import fluxUnsetVariable from "./flux-unset-variable.js";
import gitopsBuildFailure from "./gitops-build-failure.js";
import gitopsMissingPath from "./gitops-missing-path.js";
import overwrittenObject from "./overwritten-object.js";
import patchMatchesNothing from "./patch-matches-nothing.js";

export const GITOPS: RuleGroup = {
  name: "gitops",
  subject: "What Terraform hands over to Argo CD, Flux and kustomize",
  rules: [
    fluxDependency,
    fluxUnsetVariable,
    gitopsBuildFailure,
    gitopsMissingPath,
    overwrittenObject,
    patchMatchesNothing,
  ],
};

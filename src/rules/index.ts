import type { Rule, RuleGroup } from "../engine/rule.js";
import { ANNOTATIONS } from "./annotations/index.js";
import { CHANGES } from "./changes/index.js";
import { GITOPS } from "./gitops/index.js";
import { HELM } from "./helm/index.js";
import { INGRESS } from "./ingress/index.js";
import { INPUTS } from "./inputs/index.js";
import { MANIFESTS } from "./manifests/index.js";
import { OBJECTS } from "./objects/index.js";
import { ORDERING } from "./ordering/index.js";
import { OWNERSHIP } from "./ownership/index.js";
import { PLATFORM } from "./platform/index.js";
import { POLICIES } from "./policies/index.js";
import { PROVIDERS } from "./providers/index.js";
import { REFERENCES } from "./references/index.js";
import { VERSIONS } from "./versions/index.js";

export const GROUPS: readonly RuleGroup[] = [
  OBJECTS,
  INGRESS,
  REFERENCES,
  ANNOTATIONS,
  PLATFORM,
  OWNERSHIP,
  VERSIONS,
  MANIFESTS,
  ORDERING,
  PROVIDERS,
  INPUTS,
  HELM,
  GITOPS,
  POLICIES,
  CHANGES,
];

/** In the order of their ids, which is the order that they run in. */
export const RULES: readonly Rule[] = GROUPS.flatMap(({ name, rules }) =>
  rules.map((rule) => ({ ...rule, group: name })),
).sort((a, b) => (a.id < b.id ? -1 : 1));

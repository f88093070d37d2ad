// The vocabulary of all rules. What only one subject needs, such as a table of facts, a rule imports from where it is.

// Declaring a rule, and reporting
export type { Level } from "../engine/result.js";
export {
  defineChangeRule,
  defineRule,
  defineTerraformRule,
  missing,
  type Place,
  placeOf,
  type Report,
  type RuleContext,
  type RuleFix,
  type RuleGroup,
  type TerraformContext,
  wrongValue,
} from "../engine/rule.js";

// Objects, wherever they come from
export { Versions } from "../kubernetes/api/versions.js";
export { Cluster, identityOf } from "../kubernetes/model/cluster.js";
export { coexist, Field } from "../kubernetes/model/field.js";
export { KubeObject } from "../kubernetes/model/object.js";
export { isBlank, isGiven, partsOf, textOr } from "../kubernetes/model/parts.js";
export { perCluster } from "../kubernetes/model/per-cluster.js";
export { Release } from "../kubernetes/releases/release.js";
export { ReleaseChart } from "../kubernetes/releases/release-chart.js";

// How objects refer to each other
export { labelSelectorVerdict, selects } from "../kubernetes/api/selectors.js";
export { definitionFor } from "../kubernetes/custom/definitions.js";
export { unreachableTarget } from "../kubernetes/links/copies.js";
export { isBatch, type Pods, podsOf } from "../kubernetes/links/pods.js";
export { isPortName, lackOfPort, listPorts } from "../kubernetes/links/ports.js";
export { type ObjectReference, referencesIn } from "../kubernetes/links/references.js";

// Terraform: resources and what they make
export type { ProviderVersions } from "../kubernetes/api/versions.js";
export { HelmRelease } from "../kubernetes/sources/helm/helm-release.js";
export { areInOneModule, comesBefore, fieldIn, ownerOf } from "../kubernetes/sources/resource-owner.js";
export { type TerraformCluster, TerraformObject } from "../kubernetes/sources/terraform.js";
export { ResourceInstance } from "../terraform/instances/resource-instance.js";
export type { ModuleNode } from "../terraform/load/module-tree.js";
export type { ReleaseSpan } from "../terraform/version-constraint.js";

// Terraform: code as it is written
export type { Block, Body, Expression, Reference } from "../hcl/ast.js";
export { attributeOf, expressionAt, expressionsIn, someNode, walk } from "../hcl/walk.js";
export { blocksNamed, gateOf } from "../terraform/blocks.js";
export { addressOf } from "../terraform/instances/names.js";

// Values, places and small helpers
export { contains, lineAround, type Range, textOf } from "../files/source.js";
export { groupBy } from "../support/group-by.js";
export { HOLE, pattern } from "../kubernetes/api/names.js";
export { nearest, slipOf } from "../support/nearest.js";
export { isAssumed } from "../values/marks.js";
export { NULL, string, type Value } from "../values/value.js";

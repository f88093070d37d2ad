// All that a rule may import, beside the helpers in ./shared.

// Declaring a rule, and reporting
export type { Level } from "../engine/result.js";
export {
  defineRule,
  defineTerraformRule,
  missing,
  type Place,
  placeOf,
  type Report,
  type RuleContext,
  type RuleFix,
  type TerraformContext,
  wrongValue,
} from "../engine/rule.js";

// Objects and their fields
export { alternativesOf } from "../kubernetes/model/alternatives.js";
export { Cluster, identityOf } from "../kubernetes/model/cluster.js";
export { coexist, Field } from "../kubernetes/model/field.js";
export { fieldIn } from "../kubernetes/sources/resource-owner.js";
export { KubeObject } from "../kubernetes/model/object.js";
export {
  allParts,
  isBlank,
  isEmptyBlock,
  isGiven,
  layoutOf,
  type Part,
  partsOf,
  textOr,
} from "../kubernetes/model/parts.js";

// How objects refer to each other
export {
  getsCertificates,
  isInEveryNamespace,
  isSubjectOf,
  mayBeCopied,
  unreachableTarget,
} from "../kubernetes/links/copies.js";
export {
  DROPS_EMPTY_TLS,
  emptinessOf,
  ingressBackends,
  ingressPaths,
  isBetaIngress,
  tlsBlocks,
} from "../kubernetes/links/ingress.js";
export { isBasicCredentials } from "../kubernetes/links/basic-credentials.js";
export { madeSecrets, secretsMadeAs } from "../kubernetes/links/made-secrets.js";
export { applicationName, podsPerhapsMeant } from "../kubernetes/links/meant-pods.js";
export { type Member, type NamespaceOrder, namespaceOrders } from "../kubernetes/links/namespace-order.js";
export { type PartialWrite, partialWritesIn, undoes, type WrittenPart } from "../kubernetes/links/partial-writes.js";
export { isBatch, type Pods, podsOf } from "../kubernetes/links/pods.js";
export { isPortName, lackOfPort, listPorts } from "../kubernetes/links/ports.js";
export { otherMakerOf } from "../kubernetes/links/preexisting.js";
export { GATEWAY_GROUP, type ObjectReference, referencesIn } from "../kubernetes/links/references.js";
export {
  LabelIndex,
  type Labelled,
  maySelect,
  selectedPods,
  selectingServices,
  workloadsIn,
} from "../kubernetes/links/selection.js";

// Helm releases
export type { UnreadValue } from "../helm/reads/unread.js";
export type { RenderFailure } from "../helm/render/failures.js";
export { isBrokenLiteral } from "../helm/values/overrides.js";
export type { SchemaViolation } from "../helm/values/schema.js";
export type { Step } from "../helm/values/set-parser.js";
export { type ChartSource, nearestFolder } from "../kubernetes/releases/chart-source.js";
export { shipsDefinition } from "../kubernetes/releases/known-charts.js";
export { ReleaseChart, templateName } from "../kubernetes/releases/release-chart.js";
export { type HelmSetting } from "../kubernetes/sources/helm/helm-release.js";
export { HelmRelease } from "../kubernetes/sources/helm/helm-release.js";
export type { SettingClash } from "../kubernetes/sources/helm/set-order.js";

// What the API server and the providers accept
export {
  apiVersionsOfKind,
  builtInKind,
  builtInKindsIn,
  NEWEST_KUBERNETES,
  versionOf,
} from "../kubernetes/api/kinds.js";
export { keyFault, LABEL_VALUE } from "../kubernetes/api/labels.js";
export { HOLE, LABEL, nameFault, type NameSyntax, nameSyntaxOf, pattern, SUBDOMAIN } from "../kubernetes/api/names.js";
export { amountOf, canonicalQuantity } from "../kubernetes/api/quantity.js";
export { scheduleFault } from "../kubernetes/api/schedule.js";
export { labelSelectorVerdict, type Miss, selects, type Verdict } from "../kubernetes/api/selectors.js";
export { DROPPED_WHEN_ZERO } from "../kubernetes/api/server-defaults.js";
export { minorOf, Versions } from "../kubernetes/api/versions.js";
export { clusterBehind, clustersIn } from "../kubernetes/connection/clusters.js";
export { base64Layers, isEncodedText } from "../kubernetes/connection/encodings.js";
export {
  blockOrObject,
  type Connection,
  connectionsIn,
  type ProviderType,
  providerTypeOf,
} from "../kubernetes/connection/providers.js";
export { withDefaults } from "../kubernetes/custom/defaults.js";
export {
  definedSchema,
  definitionFor,
  definitionsOf,
  isNamespacedIn,
  mayBeClusterScoped,
  versionIn,
} from "../kubernetes/custom/definitions.js";
export { type Operator, operatorOf, OPERATORS, type Removal } from "../kubernetes/custom/operators.js";
export { shippedKinds, shippedSchema } from "../kubernetes/custom/shipped.js";
export { brokenRules } from "../kubernetes/custom/validation-rules.js";
export { verdictOn, verdictsIn } from "../kubernetes/policies/evaluate.js";
export { mayBeNewer, mayBeNewValue } from "../kubernetes/schema/newer.js";
export { podsAfterMutations, webhookFor } from "../kubernetes/policies/mutations.js";
export { podSecurityLabelFault, shortfallsOf } from "../kubernetes/policies/pod-security.js";
export { compileMistake, expressionsOf, policiesIn, type Policy } from "../kubernetes/policies/policies.js";
export { subjectsIn } from "../kubernetes/policies/subjects.js";
export { builtInSchema, withoutInnerSchemas } from "../kubernetes/schema/built-in.js";
export { checkManifest, type SchemaFault } from "../kubernetes/schema/check.js";
export type { Schema } from "../kubernetes/schema/schema.js";
export { inputFaultsIn, type PlacedFault } from "../kubernetes/sources/input-faults.js";
export { type RemovedArgument, removedArguments } from "../kubernetes/typed/removed-arguments.js";
export { type Fields, spelledPath, typedSchema, type TypedSchema } from "../kubernetes/typed/schema.js";
export { COMBINATIONS } from "../kubernetes/validation/combinations.js";
export { among, type Constraint, matching } from "../kubernetes/validation/constraints.js";
export { ALSO_REQUIRED, KEY_CONSTRAINTS, VALUE_CONSTRAINTS } from "../kubernetes/validation/values.js";

// Terraform code, for the rules that judge how it is written
export type { Attribute, Block, Body, Expression, Literal, Reference } from "../hcl/ast.js";
export { afterLineOf, indentationAt, isOnOneLine } from "../hcl/layout.js";
export { attributeOf, expressionAt, expressionsIn, flatSteps, literalString, textsIn, walk } from "../hcl/walk.js";
export { blocksNamed, gateOf, META_BLOCKS, nestedType } from "../terraform/blocks.js";
export { isGatedOnInput } from "../terraform/dependence.js";
export { callContext } from "../terraform/evaluate/calls.js";
export { callFunction } from "../terraform/functions/index.js";
export { resourceVertex, vertexOf } from "../terraform/graph.js";
export { argumentsOf } from "../terraform/instances/body.js";
export { Configuration } from "../terraform/instances/configuration.js";
export { keyReads } from "../terraform/instances/key-reads.js";
export { addressOf } from "../terraform/instances/names.js";
export { providerKey } from "../terraform/instances/providers.js";
export { ResourceInstance } from "../terraform/instances/resource-instance.js";
export { type ModuleNode, modulesIn, type ModuleTree } from "../terraform/load/module-tree.js";
export { Module, type Resource } from "../terraform/load/module.js";
export { isRunDirectly, mayAppearLater, nearestPath, startsFromModule } from "../terraform/missing-files.js";
export { awaitedByDocuments } from "../terraform/plan-time.js";
export { providerSource, providerVersion, type ProviderVersion } from "../terraform/provider-version.js";
export { admittedRange, type ReleaseSpan, shareIn } from "../terraform/version-constraint.js";
export type { Unit } from "../terragrunt/unit.js";
export type { Absence } from "../terragrunt/working-copy.js";
export { strayInputs } from "../terragrunt/stray-inputs.js";

// Values, text and small helpers
export { relativePath } from "../files/paths.js";
export { contains, lineAround, positionOf, type Range, startKey, textOf } from "../files/source.js";
export { groupBy } from "../group-by.js";
export { Lookalikes } from "../lookalikes.js";
export { nearest, slipOf } from "../nearest.js";
export { MASK } from "../values/describe.js";
export { isAssumed } from "../values/marks.js";
export { membersOf, NULL, originOf, string, type Value } from "../values/value.js";
export { countYamlDocuments, SEVERAL_DOCUMENTS } from "../values/yaml/decode.js";
export { ownerOf } from "../kubernetes/sources/resource-owner.js";
export { renderedBy } from "../kubernetes/origins/origin.js";
export { type TerraformCluster, TerraformObject } from "../kubernetes/sources/terraform.js";
export { Release } from "../kubernetes/releases/release.js";
export type { ProviderVersions } from "../kubernetes/api/versions.js";
export { areInOneModule, comesBefore } from "../kubernetes/sources/resource-owner.js";
export { terraformIn } from "../kubernetes/sources/terraform.js";

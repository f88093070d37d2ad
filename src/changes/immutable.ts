// What the API server refuses to change in an object of a built-in kind. `npm run prove changes` checks it on a server.
import type { KubeObject } from "../kubernetes/model/object.js";
import { type Difference, namesIn, shrinks } from "./differences.js";
import { takesEffect } from "./takes-effect.js";

interface Update {
  readonly before: KubeObject;
  readonly after: KubeObject;
  readonly difference: Difference;
  /** The names on its path, with dots. */
  readonly names: string;
}

/** A field with all that is in it, and when it cannot change. Without a test: never. */
type Fixed = readonly [field: string, isFixed?: (update: Update) => boolean];

const wasSet = ({ difference }: Update): boolean => !difference.before.isEmpty;
/** For a typed resource, the provider replaces the object, so the server never sees the update. */
const wasImmutable = ({ before }: Update): boolean => !before.schema && before.get("immutable").text === "true";
const isNever = (objects: readonly KubeObject[], path: readonly string[], text: string): boolean =>
  objects.every(
    (object) =>
      object
        .get(...path)
        .or("")
        .compare(text) === "different",
  );

/** What the server stores for a Secret. Nothing for a key whose value is not known. */
function storedData(secret: KubeObject): Map<string, string | undefined> {
  const entries = (name: string, encoding: BufferEncoding): [string, string | undefined][] =>
    secret
      .get(name)
      .entries()
      .map(([key, { text }]) => [key, text && Buffer.from(text, encoding).toString("hex")]);
  return new Map([...entries("data", "base64"), ...entries("stringData", "utf8")]);
}

/** The same bytes may pass between `data` and `stringData`. */
function mayOnlyBeRespelt({ before, after }: Update): boolean {
  const plainKeys = (secret: KubeObject): string =>
    secret
      .get("stringData")
      .entries()
      .map(([key]) => key)
      .sort()
      .join();
  if (before.kind !== "Secret" || plainKeys(before) === plainKeys(after)) return false;
  const [was, is] = [storedData(before), storedData(after)];
  const mayBeEqual = (a: string | undefined, b: string | undefined): boolean =>
    a === undefined || b === undefined || a === b;
  return was.size === is.size && [...was].every(([key, bytes]) => is.has(key) && mayBeEqual(bytes, is.get(key)));
}

/** A Job that has not started may still be changed in places. */
function isSettledJob({ before }: Update): boolean {
  return isNever([before], ["spec", "suspend"], "true");
}

function keepsAddress(update: Update): boolean {
  const { before, after, difference } = update;
  const isHeadlessNow = difference.after.text === "None";
  return (
    (wasSet(update) || isHeadlessNow) &&
    !difference.after.isEmpty &&
    isNever([before, after], ["spec", "type"], "ExternalName")
  );
}

const staysLoadBalancer = ({ before, after }: Update): boolean =>
  [before, after].every((service) => service.get("spec", "type").text === "LoadBalancer");

const IN_A_RUNNING_POD =
  /^spec\.((containers|initContainers)\.image|activeDeadlineSeconds|tolerations|schedulingGates|terminationGracePeriodSeconds)\b/;
const IN_A_VOLUME =
  /^spec\.(capacity|accessModes|claimRef|persistentVolumeReclaimPolicy|storageClassName|mountOptions|volumeAttributesClassName|nodeAffinity|csi\.controllerExpandSecretRef)\b/;
const SELECTOR: readonly Fixed[] = [["spec.selector", ({ before }) => before.apiVersion === "apps/v1"]];
const DATA: readonly Fixed[] = [
  ["immutable", wasImmutable],
  ...["data", "stringData", "binaryData"].map((field): Fixed => [
    field,
    (update) => wasImmutable(update) && !mayOnlyBeRespelt(update),
  ]),
];

const FIXED_FIELDS: Readonly<Record<string, readonly Fixed[]>> = {
  Deployment: SELECTOR,
  DaemonSet: SELECTOR,
  ReplicaSet: SELECTOR,
  StatefulSet: [["spec.selector"], ["spec.serviceName"], ["spec.podManagementPolicy"], ["spec.volumeClaimTemplates"]],
  Job: [
    ...[
      "selector",
      "template",
      "completionMode",
      "podFailurePolicy",
      "successPolicy",
      "backoffLimitPerIndex",
      "managedBy",
    ].map((field): Fixed => [`spec.${field}`, isSettledJob]),
    [
      "spec.completions",
      (update) => isSettledJob(update) && isNever([update.before], ["spec", "completionMode"], "Indexed"),
    ],
  ],
  Pod: [
    ["spec", ({ names, before }) => !IN_A_RUNNING_POD.test(names) && before.get("spec", "schedulingGates").isEmpty],
  ],
  PersistentVolumeClaim: [
    ...["accessModes", "selector", "volumeMode", "dataSource", "dataSourceRef", "resources.limits"].map(
      (field): Fixed => [`spec.${field}`],
    ),
    ["spec.storageClassName", wasSet],
    ["spec.volumeName", wasSet],
    ["spec.resources.requests.storage", ({ difference }) => shrinks(difference)],
  ],
  PersistentVolume: [
    ["spec.nodeAffinity", ({ before }) => !before.get("spec", "nodeAffinity").isAbsent],
    ["spec", ({ names }) => !IN_A_VOLUME.test(names)],
  ],
  Service: [
    ["spec.clusterIP", keepsAddress],
    ["spec.loadBalancerClass", staysLoadBalancer],
  ],
  Secret: [["type"], ...DATA],
  ConfigMap: DATA,
  RoleBinding: [["roleRef"]],
  ClusterRoleBinding: [["roleRef"]],
  StorageClass: [["provisioner"], ["parameters"], ["reclaimPolicy"], ["volumeBindingMode"]],
  VolumeAttributesClass: [["driverName"], ["parameters"]],
  CSIDriver: [["spec.attachRequired"], ["spec.volumeLifecycleModes"]],
  PriorityClass: [["value"], ["preemptionPolicy"]],
  RuntimeClass: [["handler"]],
  IngressClass: [["spec.controller"]],
  ResourceQuota: [["spec.scopes", ({ difference }) => !difference.isOfOrder]],
  EndpointSlice: [["addressType"]],
  CustomResourceDefinition: [["spec.scope"], ["spec.names.kind"]],
};

/** The server has filled these in, and yet it is certain that they now differ. */
function replacesFilledValue({ before: { kind }, difference, names }: Update): boolean {
  const isHeadlessNow = kind === "Service" && difference.after.text === "None";
  const losesClass = kind === "PersistentVolumeClaim" && names === "spec.storageClassName" && difference.after.isAbsent;
  return difference.isCertain && (isHeadlessNow || losesClass);
}

/** The field that cannot change, if the server refuses an update with this difference. */
export function fixedField(before: KubeObject, after: KubeObject, difference: Difference): string | undefined {
  if (!after.isBuiltIn || !Object.hasOwn(FIXED_FIELDS, after.kind)) return undefined;
  const update = { before, after, difference, names: namesIn(difference.path).join(".") };
  const [field] =
    FIXED_FIELDS[after.kind]?.find(
      ([name, isFixed]) => `${update.names}.`.startsWith(`${name}.`) && isFixed?.(update) !== false,
    ) ?? [];
  return field && (takesEffect(after.kind, difference) || replacesFilledValue(update)) ? field : undefined;
}

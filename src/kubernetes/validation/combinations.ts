import { RBAC_GROUP } from "../api/kinds.js";
import { isBlank, isGiven, type Part } from "../model/parts.js";
import { subdomain } from "./constraints.js";
import {
  atLeastOne,
  atMostOne,
  exactlyOne,
  fits,
  mustBe,
  notAbove,
  onlyWhere,
  type Relation,
  where,
  within,
} from "./relations.js";

const ROLLING = onlyWhere("rollingUpdate", ["type", ["RollingUpdate"], "RollingUpdate"]);

/** A requirement has values with these operators, and only with them. */
function valuesWith(...operators: readonly string[]): Relation[] {
  return [where(["operator", operators], atLeastOne("values")), onlyWhere("values", ["operator", operators])];
}

function ofKind(...kinds: readonly string[]): (part: Part) => boolean {
  return ({ object }) => kinds.includes(object.kind);
}

/** Every field of the part but these is a source of storage. */
function sourcesOf({ schema }: Part, ...others: readonly string[]): string[] {
  return [...(schema.fields?.keys() ?? [])].filter((name) => !others.includes(name));
}

const oneStorageSource: Relation = (part) => {
  const settings = ["accessModes", "capacity", "claimRef", "mountOptions", "nodeAffinity", "storageClassName"];
  const sources = sourcesOf(
    part,
    ...settings,
    "persistentVolumeReclaimPolicy",
    "volumeAttributesClassName",
    "volumeMode",
  );
  const clash = exactlyOne(...sources)(part);
  return clash?.isLack ? { ...clash, words: "needs a source of storage" } : clash;
};

const canMakeProgress: Relation = ({ object, field }) => {
  const [surge, unavailable] = [field.get("maxSurge"), field.get("maxUnavailable")];
  const isDaemonSet = object.kind === "DaemonSet";
  const [extra, missing] = [surge.or(isDaemonSet ? "0" : "25%").text, unavailable.or(isDaemonSet ? "1" : "25%").text];
  if (extra === undefined || missing === undefined) return undefined;
  const zeros = [extra, missing].filter((text) => /^0+%?$/.test(text)).length;
  if (zeros === 1 || (zeros === 0 && !isDaemonSet)) return undefined;
  const both = `${object.spell(surge)} and ${object.spell(unavailable)}`;
  const words =
    zeros === 2 ? `cannot have both ${both} at 0` : `must have one of ${both} at 0, and the second is 1 by default`;
  return { at: surge, because: [unavailable], words };
};

const toleratesAllKeys: Relation = ({ field }) => {
  const [key, operator] = [field.get("key"), field.get("operator")];
  return isBlank(key) && operator.or("Equal").text === "Equal"
    ? { at: field, because: [key, operator], words: 'needs a key, or the operator "Exists"' }
    : undefined;
};

const escalatesIfPrivileged: Relation = ({ object, field }) => {
  const [privileged, at] = [field.get("privileged"), field.get("allowPrivilegeEscalation")];
  return privileged.text === "true" && at.text === "false" && !object.origin.rebuildsObject
    ? { at, because: [privileged], words: `cannot be privileged with ${object.spell(at)} false` }
    : undefined;
};

const isProbeOf =
  (...names: readonly string[]) =>
  ({ field }: Part): boolean =>
    names.includes(String(field.name));

/** The server makes one up for a LimitRange. */
function needsName({ object, field }: Part): boolean {
  return field.path.length === 1 && object.kind !== "LimitRange";
}

/** What the API server asks of fields together, by the API's type that holds them. */
export const COMBINATIONS: Readonly<Record<string, readonly Relation[]>> = {
  DeploymentSpec: [notAbove("minReadySeconds", "progressDeadlineSeconds")],
  DeploymentStrategy: [ROLLING],
  DownwardAPIVolumeFile: [exactlyOne("fieldRef", "resourceFieldRef")],
  EnvFromSource: [exactlyOne("configMapRef", "secretRef")],
  EnvVarSource: [exactlyOne("secretKeyRef", "configMapKeyRef", "fieldRef", "resourceFieldRef", "fileKeyRef")],
  HorizontalPodAutoscalerSpec: [notAbove("minReplicas", "maxReplicas")],
  IngressSpec: [atLeastOne("rules", "defaultBackend")],
  JobSpec: [
    where(
      ["completionMode", ["Indexed"]],
      within(({ field }) => isGiven(field.get("parallelism")), atLeastOne("completions")),
    ),
  ],
  LabelSelectorRequirement: valuesWith("In", "NotIn"),
  LifecycleHandler: [exactlyOne("exec", "httpGet", "tcpSocket", "sleep")],
  LimitRangeItem: ["cpu", "memory", "storage"].flatMap((resource) =>
    [
      ["min", "max"],
      ["min", "default"],
      ["min", "defaultRequest"],
      ["defaultRequest", "default"],
      ["default", "max"],
      ["defaultRequest", "max"],
    ].map(([lower, upper]) => notAbove(`${lower}.${resource}`, `${upper}.${resource}`)),
  ),
  MetricSpec: ["Resource", "ContainerResource", "Pods", "Object", "External"].map((type) =>
    where(["type", [type]], atLeastOne(type.replace(/^./, (first) => first.toLowerCase()))),
  ),
  MetricTarget: [atLeastOne("averageUtilization", "averageValue", "value")],
  NetworkPolicyPeer: [
    atLeastOne("podSelector", "namespaceSelector", "ipBlock"),
    atMostOne("ipBlock", "podSelector"),
    atMostOne("ipBlock", "namespaceSelector"),
  ],
  NetworkPolicyPort: [within(({ field }) => field.get("endPort").number !== 0, notAbove("port", "endPort"))],
  NodeSelectorRequirement: valuesWith("In", "NotIn", "Gt", "Lt"),
  PersistentVolumeClaimSpec: [atLeastOne("accessModes"), atLeastOne("resources.requests.storage")].map((relation) =>
    within(ofKind("PersistentVolumeClaim", "Pod"), relation),
  ),
  PersistentVolumeSpec: [
    oneStorageSource,
    atLeastOne("capacity.storage"),
    within(({ field }) => isGiven(field.get("local")), atLeastOne("nodeAffinity")),
  ],
  ObjectMeta: [within(needsName, atLeastOne("name", "generateName"))],
  PersistentVolumeClaim: [within(({ field }) => !field.parent, atLeastOne("spec"))],
  PodFailurePolicyRule: [exactlyOne("onExitCodes", "onPodConditions")],
  PodSpec: [where(["dnsPolicy", ["None"]], atLeastOne("dnsConfig.nameservers"))],
  PolicyRule: [
    atLeastOne("resources", "nonResourceURLs"),
    atLeastOne("apiGroups", "nonResourceURLs"),
    atMostOne("resources", "nonResourceURLs"),
  ],
  Probe: [
    exactlyOne("httpGet", "tcpSocket", "exec", "grpc"),
    within(
      (part) => isProbeOf("livenessProbe", "startupProbe")(part) && part.field.get("successThreshold").number !== 0,
      mustBe("successThreshold", ["1"]),
    ),
  ],
  ResourceFieldSelector: [within(({ field }) => field.path.includes("downwardAPI"), atLeastOne("containerName"))],
  RoleRef: [within(ofKind("ClusterRoleBinding"), mustBe("kind", ["ClusterRole"]))],
  RollingUpdateDaemonSet: [
    within(({ field }) => field.parent?.get("type").or("RollingUpdate").text === "RollingUpdate", canMakeProgress),
  ],
  RollingUpdateDeployment: [canMakeProgress],
  SeccompProfile: [
    within(({ object }) => !object.origin.rebuildsObject, onlyWhere("localhostProfile", ["type", ["Localhost"]])),
  ],
  ScopedResourceSelectorRequirement: valuesWith("In", "NotIn"),
  SecurityContext: [escalatesIfPrivileged],
  ServiceSpec: [
    where(["type", ["ExternalName"]], atLeastOne("externalName")),
    onlyWhere("clusterIP", ["type", ["ClusterIP", "NodePort", "LoadBalancer"], "ClusterIP"]),
    within(({ field }) => field.get("clusterIP").text === "None", mustBe("type", ["ClusterIP"])),
    ...["loadBalancerSourceRanges", "loadBalancerClass", "allocateLoadBalancerNodePorts"].map((name) =>
      onlyWhere(name, ["type", ["LoadBalancer"], "ClusterIP"]),
    ),
    within(
      ({ field }) => isBlank(field.get("externalIPs")),
      onlyWhere("externalTrafficPolicy", ["type", ["NodePort", "LoadBalancer"], "ClusterIP"]),
    ),
  ],
  StatefulSetUpdateStrategy: [within(({ object }) => !object.origin.rebuildsObject, ROLLING)],
  Subject: [
    mustBe("kind", ["ServiceAccount", "User", "Group"]),
    where(["kind", ["ServiceAccount"]], fits("name", subdomain)),
    where(["kind", ["User", "Group"]], mustBe("apiGroup", [RBAC_GROUP])),
    where(["kind", ["ServiceAccount"]], mustBe("apiGroup", [""])),
    within(ofKind("ClusterRoleBinding"), where(["kind", ["ServiceAccount"]], atLeastOne("namespace"))),
  ].map((relation) => within(ofKind("RoleBinding", "ClusterRoleBinding"), relation)),
  Toleration: [
    toleratesAllKeys,
    where(["operator", ["Exists"]], mustBe("value", [""])),
    onlyWhere("tolerationSeconds", ["effect", ["NoExecute"]]),
  ],
  Volume: [(part) => atMostOne(...sourcesOf(part, "name"))(part)],
  VolumeMount: [atMostOne("subPath", "subPathExpr")],
};

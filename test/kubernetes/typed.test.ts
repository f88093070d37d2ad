import { describe, expect, it } from "vitest";
import type { Range } from "../../src/files/source.js";
import { readableAttributes } from "../../src/kubernetes/typed/attributes.js";
import { removedArguments } from "../../src/kubernetes/typed/removed-arguments.js";
import { spelledPath, type TypedSchema, typedSchema } from "../../src/kubernetes/typed/schema.js";
import { toApiObject } from "../../src/kubernetes/typed/to-api.js";
import { namedCondition, negated } from "../../src/values/conditions.js";
import { either, symbolic } from "../../src/values/symbols.js";
import { type Condition, list, type Marks, NULL, string, type Value } from "../../src/values/value.js";
import { memberAt, objectOf, plain, raw } from "./plain-values.js";

const HERE = { start: 3, end: 9 } as Range;
const ASSUMED: Marks = { sensitive: false, assumed: [{ name: "enabled", at: HERE }] };

function schemaOf(type: string, mode: "resource" | "data" = "resource"): TypedSchema {
  const schema = typedSchema(mode, `kubernetes_${type}`);
  if (!schema) throw new Error(`No schema for ${type}`);
  return schema;
}

const sent = (type: string, config: object): Value => toApiObject(schemaOf(type), objectOf(config));
const read = (type: string, config: object): Value => readableAttributes(schemaOf(type), objectOf(config));
const ONCE = namedCondition("var.once");
const block = (data: object, ...when: Condition[]): Value => ({
  ...objectOf(data),
  when: when.length ? when : undefined,
});

describe("typedSchema", () => {
  it("knows a type's kind and history", () => {
    expect(schemaOf("ingress")).toMatchObject({ apiVersion: "extensions/v1beta1", successor: "kubernetes_ingress_v1" });
    expect(schemaOf("ingress_v1")).toMatchObject({ kind: "Ingress", namespaced: true, since: "2.7.0" });
    expect(schemaOf("daemonset").successor).toBe("kubernetes_daemon_set_v1");
    expect(schemaOf("pod_security_policy")).toMatchObject({ namespaced: false, until: "3.0.0" });
    expect(schemaOf("default_service_account_v1").adopts).toBe(true);
  });

  it.each(["kubernetes_manifest", "kubernetes_labels", "kubernetes_config_map_v1_data", "aws_instance", "constructor"])(
    "has none for %s",
    (type) => expect(typedSchema("resource", type)).toBeUndefined(),
  );
});

describe("toApiObject", () => {
  it("renames, converts, fills in defaults and leaves out what is not sent", () => {
    const port = [{ port: "80", target_port: "8080", node_port: 0, name: "" }];
    const config = {
      metadata: [{ name: "web", labels: {} }],
      spec: [{ port, cluster_ip: null }],
      wait_for_load_balancer: true,
    };
    expect(plain(sent("service_v1", config))).toEqual({
      apiVersion: "v1",
      kind: "Service",
      metadata: { name: "web", namespace: "default" },
      spec: { ports: [{ port: 80, targetPort: 8080, protocol: "TCP" }], sessionAffinity: "None", type: "ClusterIP" },
    });
  });

  it("keeps the place of what was written, and gives a default none", () => {
    const service = sent("service_v1", { spec: { port: { port: raw({ ...string("80"), at: HERE }) } } });
    expect(memberAt(service, "spec", "ports", 0, "port")).toMatchObject({ value: 80, at: HERE });
    expect(memberAt(service, "spec", "ports", 0, "protocol")).toEqual({ kind: "string", value: "TCP" });
  });

  it("keeps an empty block and the symbol of an unknown", () => {
    const ingress = sent("ingress_v1", { spec: [{ tls: [{}], ingress_class_name: raw(symbolic("var.class")) }] });
    expect(plain(memberAt(ingress, "spec"))).toEqual({ tls: [{}], ingressClassName: "?var.class" });
  });

  it("gives the null side of a choice the default", () => {
    const namespace = raw(either(symbolic("var.own"), string("shop"), NULL));
    expect(memberAt(sent("secret_v1", { metadata: [{ namespace }] }), "metadata", "namespace")).toMatchObject({
      choice: { whenTrue: { value: "shop" }, whenFalse: { value: "default" } },
    });
  });

  it("keeps the condition and the marks of a single dynamic block", () => {
    const strategy = raw({ ...list([block({ type: "Recreate" }, ONCE)]), shape: ASSUMED });
    const deployment = sent("deployment_v1", { spec: [{ strategy }] });
    expect(memberAt(deployment, "spec", "strategy")).toMatchObject({
      kind: "object",
      when: [ONCE],
      marks: ASSUMED,
    });
    expect(memberAt(deployment, "spec")).toMatchObject({ extent: "bounded" });
  });

  it("makes a choice of two candidates for a single block, and an unknown of an open list", () => {
    const two = raw(list([block({ type: "Recreate" }, ONCE), block({}, negated(ONCE))]));
    expect(memberAt(sent("deployment_v1", { spec: [{ strategy: two }] }), "spec", "strategy")).toMatchObject({
      choice: { condition: ONCE, whenTrue: { kind: "object" }, whenFalse: { kind: "object" } },
    });
    const open = sent("deployment_v1", { spec: [{ strategy: raw(list([], "list", true)) }] });
    expect(memberAt(open, "spec", "strategy")?.kind).toBe("unknown");
  });

  it("remembers that an absence rests on an assumption", () => {
    const service = sent("service_v1", { spec: [{ port: raw({ ...list([]), shape: ASSUMED }) }] });
    expect(memberAt(service, "spec")).toMatchObject({ shape: ASSUMED });
  });

  it("tells a Secret's two kinds of data apart", () => {
    const secret = sent("secret", { data: { pin: 1234 }, binary_data: { blob: "AAEC" } });
    expect(plain(secret)).toMatchObject({ stringData: { pin: "1234" }, data: { blob: "AAEC" } });
  });

  it("reads the blocks that provider 1 took for resources", () => {
    const pod = sent("pod", { spec: [{ container: [{ resources: [{ limits: [{ cpu: 1 }] }] }] }] });
    expect(plain(memberAt(pod, "spec", "containers", 0, "resources"))).toEqual({ limits: { cpu: "1" } });
  });

  it("follows the autoscaler to the version that has metrics", () => {
    const versionFor = (spec: object): unknown =>
      plain(memberAt(sent("horizontal_pod_autoscaler", { spec }), "apiVersion"));
    expect(versionFor({ max_replicas: 2 })).toBe("autoscaling/v1");
    expect(versionFor({ metric: [{ type: "Pods" }] })).toBe("autoscaling/v2beta2");
  });
});

describe("readableAttributes", () => {
  it("gives the schema's types and the defaults, in open objects", () => {
    const service = read("service_v1", { spec: { cluster_ip: "", port: [{ port: "80", target_port: 8080 }] } });
    expect(plain(memberAt(service, "spec", 0, "port", 0))).toEqual({ port: 80, target_port: "8080", protocol: "TCP" });
    expect(memberAt(service, "spec", 0)).toMatchObject({ extent: "open" });
    expect(memberAt(service, "spec", 0, "cluster_ip")).toBeUndefined();
  });

  it("knows no position in a set of blocks", () => {
    expect(memberAt(read("endpoints_v1", { subset: [{}, {}] }), "subset")).toMatchObject({ extent: "open" });
  });

  it("marks a Secret's data as sensitive", () => {
    expect(memberAt(read("secret_v1", { data: { pin: "1" } }), "data")?.marks?.sensitive).toBe(true);
  });

  it("gives only the name and namespace of a data source", () => {
    const config = objectOf({ metadata: [{ name: "web", annotations: { key: "" } }] });
    expect(plain(readableAttributes(schemaOf("service_v1", "data"), config))).toEqual({
      metadata: [{ name: "web", namespace: "default" }],
    });
  });
});

describe("spelledPath", () => {
  it.each([
    ["pod_v1", "spec.containers.ports.containerPort", "spec.container.port.container_port"],
    ["persistent_volume_v1", "spec.hostPath.path", "spec.persistent_volume_source.host_path.path"],
    ["secret_v1", "stringData.tlsKey", "data.tlsKey"],
  ])("spells a path of %s", (type, api, spelled) => {
    expect(spelledPath(schemaOf(type), api.split(".")).join(".")).toBe(spelled);
  });
});

describe("removedArguments", () => {
  it("says which release dropped an argument, and how", () => {
    expect(removedArguments("provider", "kubernetes")).toEqual([
      { path: "load_config_file", change: "removed", removedIn: "2.0.0" },
    ]);
    expect(removedArguments("resource", "kubernetes_pod")).toContainEqual({
      path: "spec.container.resources.limits",
      change: "now-attribute",
      removedIn: "2.0.0",
    });
    expect(removedArguments("resource", "kubernetes_service_v1")).toEqual([]);
  });
});

// Seeded kustomizations, for the comparison with kustomize and for fuzzing.
import type { Dice } from "../fuzz/hcl-text.js";

const NAMES = ["web", "api", "db"];
const SCALARS = ["1", '"1"', "yes", "true", '"true"', "text", "1.10", "null", '""', "0644", "a-$(V)"];

function container(dice: Dice): string {
  const parts = [
    `image: ${dice.pick(["web", "web:1", "host:5000/web:1", "web@sha256:ab", "api:2"])}`,
    `env: [${dice.some(3, () => `{ name: ${dice.pick(["A", "B", "C"])}, ${dice.pick([`value: ${dice.pick(SCALARS)}`, "$patch: delete", `valueFrom: { secretKeyRef: { name: ${dice.pick(NAMES)}, key: a } }`])} }`, ", ")}]`,
    `ports: [${dice.some(2, () => `{ containerPort: ${dice.pick(["80", "53"])}${dice.pick(["", ", protocol: TCP", ", protocol: UDP"])}${dice.pick(["", ", name: a", ", name: b"])} }`, ", ")}]`,
    `args: [${dice.some(2, () => dice.pick(["a", "$(V)", "$$(V)"]), ", ")}]`,
    `envFrom: [{ configMapRef: { name: ${dice.pick(NAMES)} } }]`,
    `resources: ${dice.pick(["{}", "null", `{ limits: { cpu: ${dice.pick(SCALARS)} } }`, "{ $patch: replace, requests: { cpu: 1 } }"])}`,
  ];
  return `{ ${[`name: ${dice.pick(NAMES)}`, ...parts.filter(() => dice.below(2))].join(", ")} }`;
}

function metadata(dice: Dice, name: string): string {
  const parts = [
    `namespace: ${dice.pick(["shop", "default"])}`,
    `labels: { app: ${dice.pick(SCALARS)} }`,
    `annotations: { note: ${dice.pick(SCALARS)} }`,
  ];
  return `metadata: { ${[`name: ${name}`, ...parts.filter(() => dice.below(4) === 0)].join(", ")} }`;
}

function workload(dice: Dice, name: string): string {
  const pod = `{ serviceAccountName: ${dice.pick(NAMES)}, containers: [${container(dice)}${dice.some(1, () => `, ${container(dice)}`)}] }`;
  return `{ apiVersion: apps/v1, kind: Deployment, ${metadata(dice, name)}, spec: { template: { spec: ${pod} } } }`;
}

function objects(dice: Dice): string {
  const subject = `{ kind: ServiceAccount, name: ${dice.pick(["web", "default"])}${dice.pick(["", ", namespace: shop", ", namespace: default"])} }`;
  const others = [
    workload(dice, "api").replaceAll(/, \$patch: delete|\$patch: replace, /g, ""),
    `{ apiVersion: v1, kind: ServiceAccount, ${metadata(dice, "web")} }`,
    `{ apiVersion: v1, kind: Service, ${metadata(dice, "web")}, spec: { ports: [{ port: 80 }] } }`,
    `{ apiVersion: rbac.authorization.k8s.io/v1, kind: ${dice.pick(["RoleBinding", "ClusterRoleBinding"])}, ${metadata(dice, "web")}, subjects: [${subject}] }`,
    `{ apiVersion: example.com/v1, kind: Widget, ${metadata(dice, "web")}, spec: { containers: [{ name: a, image: web }] } }`,
  ];
  return [
    workload(dice, "web").replaceAll(/, \$patch: delete|\$patch: replace, /g, ""),
    ...others.filter(() => dice.below(2)),
  ]
    .map((one) => `---\n${one}\n`)
    .join("");
}

function operation(dice: Dice): string {
  const path = dice.pick([
    "/spec/replicas",
    "/metadata/labels/a",
    "/metadata/annotations/a~1b",
    "/metadata/name",
    "/spec/template/spec/containers/0/args/-",
    "/spec/template/spec/containers/0/image",
    "/spec/template/spec/containers/1",
  ]);
  return `{ op: ${dice.pick(["add", "add", "replace", "remove"])}, path: "${path}", value: ${path.endsWith("/1") ? "{ name: more }" : dice.pick(["text", "2"])} }`;
}

function settings(dice: Dice, isOverlay: boolean): string {
  const target = `{ kind: Deployment${dice.pick(["", ", name: web", ', name: "w.*"', ", namespace: shop", ", labelSelector: app", ', labelSelector: "app in (text, 1)"'])} }`;
  const generator = `[{ name: ${dice.pick(NAMES)}, literals: [${dice.pick(["a=1", "a=1, b='<x>'", ""])}]${isOverlay ? dice.pick(["", "", ", behavior: merge", ", behavior: replace"]) : ""} }]`;
  const patch = dice.pick([
    `{ patch: ${JSON.stringify(workload(dice, "web"))} }`,
    `{ target: ${target}, patch: ${JSON.stringify(workload(dice, "any"))} }`,
    `{ target: ${target}, patch: ${JSON.stringify(`- ${operation(dice)}`)} }`,
  ]);
  const field = dice.pick([
    "metadata.labels.copy",
    "spec.template.spec.containers.0.image",
    "spec.template.spec.containers.[name=web].image",
    "spec.template.spec.containers.*.name",
  ]);
  return [
    `patches: [${patch}]`,
    ...[
      `namespace: ${dice.pick(["shop", "edge"])}`,
      `namePrefix: ${dice.pick(["a-", "b-"])}`,
      "nameSuffix: -z",
      "commonLabels: { team: shop }",
      `labels: [{ pairs: { tier: "1" }, ${dice.pick(["includeSelectors", "includeTemplates"])}: true }]`,
      "commonAnnotations: { owner: shop }",
      `images: [{ name: web, ${dice.pick(["newName: other", 'newTag: "2"', "digest: sha256:cd", "tagSuffix: -a"])} }]`,
      "replicas: [{ name: web, count: 2 }]",
      `configMapGenerator: ${generator}`,
      `secretGenerator: ${generator}`,
      `vars: [{ name: ${isOverlay ? "V" : "W"}, objref: { apiVersion: apps/v1, kind: Deployment, name: web } }]`,
      `replacements: [{ source: { kind: Deployment, name: web }, targets: [{ select: ${target}, fieldPaths: ["${field}"], options: ${dice.pick(["{ create: true }", '{ delimiter: ":", index: 1 }', "{}"])} }] }]`,
    ].filter(() => dice.below(5) === 0),
  ]
    .slice(dice.below(3) === 0 ? 1 : 0)
    .join("\n");
}

/** The files of a base, and of an overlay in the folder `overlay`. */
export function randomKustomization(dice: Dice): Record<string, string> {
  return {
    "base/objects.yaml": objects(dice),
    "base/kustomization.yaml": `resources: [objects.yaml]\n${settings(dice, false)}\n`,
    "overlay/kustomization.yaml": `resources: [../base]\n${settings(dice, true)}\n`,
  };
}

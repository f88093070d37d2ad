import { stringify } from "yaml";
import typedData from "../../data/provider/types.json" with { type: "json" };
import { type Fields, typedSchema } from "../../src/kubernetes/typed/schema.js";

/**
 * Writes API objects as Terraform, in each way that people do. A string may hold `${…}`, and `@label` stands for a
 * reference to the name of the object with that label.
 */
export const SPELLINGS = ["typed", "manifest", "manifest from YAML", "kubectl heredoc", "kubectl yamlencode"] as const;
export const MANIFEST_SPELLINGS = SPELLINGS.filter((spelling) => spelling !== "typed");
export type Spelling = (typeof SPELLINGS)[number];

export interface Manifest {
  apiVersion: string;
  kind: string;
  [field: string]: unknown;
}

const TYPES = Object.values(typedData.types).filter(({ mode }) => mode === "resource");

function typeOf({ apiVersion, kind }: Manifest) {
  const fitting = TYPES.filter((type) => type.apiVersion === apiVersion && type.kind === kind && !("adopts" in type));
  return (fitting.find((type) => !("successor" in type)) ?? fitting[0])?.type;
}

function hcl(value: unknown) {
  return JSON.stringify(value, undefined, 2);
}

function typedBody(fields: Fields, body: object): string {
  const lines = [...fields].flatMap(([name, field]) => {
    if (field.layout === "inline" && field.fields) {
      const inner = typedBody(field.fields, body);
      return inner.trim() ? [`${name} {\n${inner}}`] : [];
    }
    const value = (body as Record<string, unknown>)[field.api ?? ""];
    const nested = field.fields;
    if (value === undefined) return [];
    return nested
      ? [value].flat().map((item) => `${name} {\n${typedBody(nested, item as object)}}`)
      : [`${name} = ${hcl(value)}`];
  });
  return lines.map((line) => `${line}\n`).join("");
}

function resource(spelling: Spelling, label: string, manifest: Manifest) {
  const type = spelling === "typed" ? typeOf(manifest) : undefined;
  const schema = type && typedSchema("resource", type);
  if (schema)
    return {
      name: `${type}.${label}.metadata[0].name`,
      text: `resource "${type}" "${label}" {\n${typedBody(schema.fields, manifest)}}\n`,
    };
  const heredoc = `<<-YAML\n${stringify(manifest, { lineWidth: 0, version: "1.1", aliasDuplicateObjects: false }).replace(/"(@\w+)"/g, "$1")}YAML\n`;
  if (spelling.startsWith("kubectl")) {
    const body = spelling === "kubectl heredoc" ? heredoc : `yamlencode(${hcl(manifest)})\n`;
    return {
      name: `kubectl_manifest.${label}.name`,
      text: `resource "kubectl_manifest" "${label}" {\nyaml_body = ${body}}\n`,
    };
  }
  const body = spelling === "manifest from YAML" ? `yamldecode(${heredoc})` : hcl(manifest);
  return {
    name: `kubernetes_manifest.${label}.object.metadata.name`,
    text: `resource "kubernetes_manifest" "${label}" {\nmanifest = ${body}\n}\n`,
  };
}

/** A kind without a typed resource is written as a manifest. */
export function spell(spelling: Spelling, manifests: Record<string, Manifest>) {
  const resources = new Map(
    Object.entries(manifests).map(([label, manifest]) => [label, resource(spelling, label, manifest)]),
  );
  const text = [...resources.values()].map((one) => one.text).join("\n");
  return text.replace(/@(\w+)/g, (whole, label: string) =>
    resources.has(label) ? `\${${resources.get(label)?.name}}` : whole,
  );
}

export function manifest(
  apiVersion: string,
  kind: string,
  name: string,
  rest: object = {},
  namespace: string | null = "shop",
): Manifest {
  return { apiVersion, kind, metadata: { name, ...(namespace ? { namespace } : {}) }, ...rest };
}

export function deployment(container: object = {}, pod: object = {}, spec: object = {}, namespace = "shop") {
  const labels = { app: "web" };
  const template = {
    metadata: { labels },
    spec: { containers: [{ name: "web", image: "nginx", ...container }], ...pod },
  };
  return manifest(
    "apps/v1",
    "Deployment",
    "web",
    { spec: { selector: { matchLabels: labels }, template, ...spec } },
    namespace,
  );
}

export function service(spec: object = {}, namespace = "shop", name = "web") {
  return manifest(
    "v1",
    "Service",
    name,
    { spec: { selector: { app: "web" }, ports: [{ port: 80 }], ...spec } },
    namespace,
  );
}

export function ingress(name = "web", port: object = { number: 80 }, spec: object = {}, namespace = "shop") {
  return manifest(
    "networking.k8s.io/v1",
    "Ingress",
    "web",
    { spec: { defaultBackend: { service: { name, port } }, ...spec } },
    namespace,
  );
}

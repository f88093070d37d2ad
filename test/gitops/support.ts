import { expect } from "vitest";
import { type LintOptions, render } from "../../src/index.js";
import { lintFiles, project } from "../support/lint.js";

export const URL = "https://git.example.com/team/platform.git";
export const REMOTE = { ".git/config": `[remote "origin"]\n\turl = ${URL}\n` };

type Files = Record<string, string>;

export const applied = (file: string, name = "it") =>
  `resource "kubectl_manifest" "${name}" {\n  yaml_body = file("${file}")\n}\n`;

export const BOOTSTRAP = `provider "flux" {
  git = { url = "${URL}" }
}
resource "flux_bootstrap_git" "this" {
  path = "clusters/prod"
}
`;

export function application(name: string, path: string, { source = "", spec = "", url = URL, revision = "HEAD" } = {}) {
  return `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: ${name}
  namespace: argocd
spec:
  project: default
  source:
    repoURL: ${url}
    targetRevision: ${revision}
    path: ${path}
    ${source}
  destination: { server: https://kubernetes.default.svc, namespace: shop }
  ${spec}
`;
}

export function applicationSet(generators: string, { name = "", path = "", namespace = "shop", spec = "" }) {
  return `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: { name: ${name.replace(/\W.*/, "") || "apps"}, namespace: argocd }
spec:
  ${spec}
  generators: ${generators}
  template:
    metadata: { name: '${name}' }
    spec:
      project: default
      source: { repoURL: "${URL}", path: '${path}' }
      destination: { server: https://kubernetes.default.svc, namespace: '${namespace}' }
`;
}

export function fluxKustomization(name: string, path: string, spec = "targetNamespace: shop") {
  return `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: { name: ${name}, namespace: flux-system }
spec:
  interval: 10m
  prune: true
  sourceRef: { kind: GitRepository, name: flux-system }
  path: ${path}
  ${spec}
`;
}

export function helmRelease(
  spec: string,
  chart = "chart: ./charts/web, sourceRef: { kind: GitRepository, name: flux-system, namespace: flux-system }",
) {
  return `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: { name: web }
spec:
  interval: 10m
  chart: { spec: { ${chart} } }
  ${spec}
`;
}

export const configMap = (name: string, data = "a: b") =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\ndata:\n  ${data}\n`;

export const service = (name: string, port = "9000") =>
  `apiVersion: v1\nkind: Service\nmetadata:\n  name: ${name}\nspec:\n  selector: { app: web }\n  ports:\n    - name: http\n      port: ${port}\n`;

export function deployment(container = "", image = "image: registry.example.com/web:1") {
  return `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: { app: web }
  template:
    metadata:
      labels: { app: web }
    spec:
      containers:
        - name: web
          ${image}
          ${container}
`;
}

export const CHART = {
  "charts/web/Chart.yaml": "apiVersion: v2\nname: web\nversion: 1.0.0\n",
  "charts/web/values.yaml": "replicaCount: 1\n",
  "charts/web/templates/web.yaml": deployment().replace("spec:\n", "spec:\n  replicas: {{ .Values.replicaCount }}\n"),
};

/** One Application for the folder `apps`, applied by Terraform. */
export const withArgo = (files: Files, app = application("shop", "apps")) => ({
  ...REMOTE,
  "main.tf": applied("app.yaml"),
  "app.yaml": app,
  ...files,
});

/** One Kustomization for the folder `apps`, under Flux's bootstrap. */
export const withFlux = (files: Files, spec?: string) => ({
  ...REMOTE,
  "main.tf": BOOTSTRAP,
  "clusters/prod/apps.yaml": fluxKustomization("apps", "./apps", spec),
  ...files,
});

/** Each finding as `rule file`. */
export async function found(files: Files, options?: LintOptions) {
  const { findings, errors } = await lintFiles(files, options);
  expect(errors).toEqual([]);
  return findings.map(({ rule, location }) => `${rule} ${location.file}`);
}

export async function unchecked(files: Files, options?: LintOptions) {
  return (await lintFiles(files, options)).skipped.flatMap(({ reason }) => reason ?? []);
}

/** The objects of one kind, as `render` gives them. */
export async function rendered(files: Files, kind: string) {
  const { objects } = await render(project(files));
  return objects
    .map(({ manifest }) => manifest as Record<string, unknown>)
    .filter((manifest) => manifest.kind === kind);
}

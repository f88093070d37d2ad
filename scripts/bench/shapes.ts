import { overlaysOf } from "./overlays.js";

/** The files of a repository that grows in one direction. */
export type Shape = (size: number) => Record<string, string>;

function times(size: number, text: (index: number) => string): string {
  return Array.from({ length: size }, (_, index) => text(index)).join("\n");
}

function workload(name: string, labels: string): string {
  return `resource "kubernetes_deployment_v1" "${name}" {
  metadata { name = "${name}" }
  spec {
    selector { match_labels = ${labels} }
    template {
      metadata { labels = ${labels} }
      spec {
        container {
          name  = "app"
          image = "nginx"
          port {
            name           = "http"
            container_port = 80
          }
        }
      }
    }
  }
}`;
}

function service(name: string, selector: string): string {
  return `resource "kubernetes_service_v1" "${name}" {
  metadata { name = "${name}" }
  spec {
    selector = ${selector}
    port {
      port        = 80
      target_port = "http"
    }
  }
}`;
}

const CHART = {
  "chart/Chart.yaml": "apiVersion: v2\nname: app\nversion: 1.0.0\n",
  "chart/values.yaml": "image: nginx\nreplicas: 1\n",
  "chart/templates/app.yaml": `apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: { app: {{ .Release.Name }} }
  template:
    metadata:
      labels: { app: {{ .Release.Name }} }
    spec:
      containers:
        - { name: app, image: {{ .Values.image | quote }}, ports: [{ name: http, containerPort: 80 }] }
---
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
spec:
  selector: { app: {{ .Release.Name }} }
  ports: [{ port: 80, targetPort: http }]
`,
};

function release(name: string): string {
  return `resource "helm_release" "${name}" {\n  name = "${name}"\n  chart = "./chart"\n  values = [yamlencode({ replicas = 2 })]\n}`;
}

/** Each has an expression of its own, so that none is compiled for another. */
function policy(index: number): string {
  return `---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: { name: banned-registry-${index} }
spec:
  matchConstraints:
    resourceRules: [{ apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments] }]
  validations:
    - expression: object.spec.template.spec.containers.all(c, !c.image.startsWith("registry-${index}.example.com/"))`;
}

/** Inputs that once took, or could take, the square of their size. Each has the size to start from. */
export const SHAPES: readonly (readonly [name: string, size: number, shape: Shape])[] = [
  [
    "Services that share one label with every pod, and match none",
    300,
    (size) => ({
      "main.tf": times(
        size,
        (n) =>
          `${workload(`pods-${n}`, `{ team = "shop", app = "pods-${n}" }`)}\n${service(`front-${n}`, `{ team = "shop", app = "front-${n}" }`)}`,
      ),
    }),
  ],
  [
    "Services that all select the same pods",
    300,
    (size) => ({
      "main.tf": times(
        size,
        (n) =>
          `${workload(`pods-${n}`, `{ team = "shop", app = "pods-${n}" }`)}\n${service(`front-${n}`, '{ team = "shop" }')}`,
      ),
    }),
  ],
  [
    "Terragrunt units that share a module, an include and a dependency",
    50,
    (size) => ({
      "root.hcl": `terraform {\n  source = "\${get_parent_terragrunt_dir()}/modules//app"\n}\ninputs = { team = "shop" }\n`,
      "modules/app/main.tf": `variable "team" {}\nvariable "app" {}\n${workload("pods", "{ team = var.team, app = var.app }")}`,
      "base/terragrunt.hcl": "",
      "base/main.tf": 'output "prefix" {\n  value = "app"\n}\n',
      ...Object.fromEntries(
        Array.from({ length: size }, (_, n) => [
          `live/${n}/terragrunt.hcl`,
          `include {\n  path = find_in_parent_folders("root.hcl")\n}\ndependency "base" {\n  config_path = "../../base"\n}\ninputs = { app = "\${dependency.base.outputs.prefix}-${n}" }\n`,
        ]),
      ),
    }),
  ],
  [
    "Helm releases of one chart in one root",
    100,
    (size) => ({ ...CHART, "main.tf": times(size, (n) => release(`app-${n}`)) }),
  ],
  [
    "workspaces of a root with 50 applications",
    20,
    (size) => ({
      "main.tf": `locals {\n  teams = {\n${times(size, (n) => `    stage-${n} = "team-${n}"`)}\n  }\n}\n${times(
        50,
        (n) => {
          const labels = `{ team = local.teams[terraform.workspace], app = "pods-${n}" }`;
          return `${workload(`pods-${n}`, labels)}\n${service(`front-${n}`, labels)}`;
        },
      )}`,
    }),
  ],
  [
    "policies, each on 200 Deployments",
    20,
    (size) => ({
      ".tfkubelint.yaml": "policies: [policies.yaml]\n",
      "policies.yaml": times(size, policy),
      "main.tf": times(200, (n) => workload(`pods-${n}`, `{ app = "pods-${n}" }`)),
    }),
  ],
  [
    "suppression comments in one file",
    1000,
    (size) => ({
      "main.tf": times(
        size,
        (n) =>
          `resource "kubernetes_config_map_v1" "c${n}" {\n  metadata {\n    name = "Bad_${n}" # tfkubelint-ignore: invalid-name\n  }\n}`,
      ),
    }),
  ],
  ["Argo CD Applications", 100, overlaysOf],
];

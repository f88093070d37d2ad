import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** How large a generated repository is, in each direction. */
export interface Size {
  /** Root modules, each of which calls one shared child. */
  readonly modules: number;
  /** Applications that are written out in each root. */
  readonly applications: number;
  /** Keys in the `for_each` of each root's call. */
  readonly instances: number;
}

/** Five resources that refer to each other, in about a hundred lines. `name` and `namespace` are expressions. */
function application(label: string, name: string, namespace: string): string {
  const metadata = `  metadata {\n    name      = ${name}\n    namespace = ${namespace}\n    labels    = merge(local.labels, { app = ${name} })\n  }`;
  return `resource "kubernetes_config_map_v1" "${label}" {
${metadata}
  data = { for key, value in local.settings : upper(key) => value }
}

resource "kubernetes_deployment_v1" "${label}" {
${metadata}
  spec {
    selector {
      match_labels = { app = ${name} }
    }
    template {
      metadata {
        labels = { app = ${name} }
      }
      spec {
        container {
          name  = "main"
          image = "example.com/\${${name}}:\${var.release}"
          port {
            name           = "http"
            container_port = 8080
          }
          dynamic "env" {
            for_each = local.settings
            content {
              name = upper(env.key)
              value_from {
                config_map_key_ref {
                  name = kubernetes_config_map_v1.${label}.metadata[0].name
                  key  = upper(env.key)
                }
              }
            }
          }
          resources {
            requests = { cpu = "100m", memory = "128Mi" }
            limits   = { memory = "256Mi" }
          }
          readiness_probe {
            http_get {
              port = "http"
            }
          }
        }
      }
    }
  }
}

resource "kubernetes_service_v1" "${label}" {
${metadata}
  spec {
    selector = kubernetes_deployment_v1.${label}.spec[0].selector[0].match_labels
    port {
      port        = 80
      target_port = "http"
    }
  }
}

resource "kubernetes_ingress_v1" "${label}" {
${metadata}
  spec {
    default_backend {
      service {
        name = kubernetes_service_v1.${label}.metadata[0].name
        port {
          number = 80
        }
      }
    }
  }
}

resource "kubernetes_manifest" "${label}" {
  manifest = {
    apiVersion = "monitoring.coreos.com/v1"
    kind       = "ServiceMonitor"
    metadata   = { name = ${name}, namespace = ${namespace} }
    spec       = { selector = { matchLabels = { app = ${name} } }, endpoints = [{ port = "http" }] }
  }
}
`;
}

const COMMON = `variable "release" {
  type    = string
  default = "1.0.0"
}

locals {
  labels   = { team = "platform" }
  settings = { mode = "fast", region = "eu" }
}
`;

function root(index: number, { applications, instances }: Size): string {
  const namespace = "kubernetes_namespace_v1.this.metadata[0].name";
  const keys = Array.from({ length: instances }, (_, key) => `"tenant-${key}"`).join(", ");
  // One in five spells its namespace out, so that there are findings to report.
  const written = Array.from({ length: applications }, (_, number) =>
    application(`app_${number}`, `"app-${number}"`, number % 5 === 4 ? `"team-${index}"` : namespace),
  );
  return [
    COMMON,
    `resource "kubernetes_namespace_v1" "this" {\n  metadata {\n    name = "team-${index}"\n  }\n}\n`,
    ...(instances > 0
      ? [
          `module "tenant" {\n  for_each  = toset([${keys}])\n  source    = "../../modules/application"\n  name      = each.key\n  namespace = ${namespace}\n}\n`,
        ]
      : []),
    ...written,
  ].join("\n");
}

export function writeMonorepo(folder: string, size: Size): void {
  const files = new Map(
    Array.from({ length: size.modules }, (_, index) => [`stacks/team-${index}/main.tf`, root(index, size)]),
  );
  if (size.instances > 0) {
    files.set(
      "modules/application/main.tf",
      `variable "name" {}\n\nvariable "namespace" {}\n\n${COMMON}\n${application("this", "var.name", "var.namespace")}`,
    );
  }
  for (const [name, text] of files) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

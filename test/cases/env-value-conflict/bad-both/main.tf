# A value is no fallback for a source.
# lab: provider 3.1.0: apply fails

resource "kubernetes_deployment_v1" "web" {
  wait_for_rollout = false
  metadata {
    name = "web"
  }
  spec {
    selector {
      match_labels = { app = "web" }
    }
    template {
      metadata {
        labels = { app = "web" }
      }
      spec {
        container {
          name  = "web"
          image = "nginx:1.27"
          env {
            name  = "NODE"
            value = "unknown" # expect: env-value-conflict
            value_from {
              field_ref {
                field_path = "spec.nodeName"
              }
            }
          }
        }
      }
    }
  }
}

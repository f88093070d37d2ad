# The corrected example of the rule's page.
# lab: provider 3.1.0: applies and settles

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
          resources {
            limits = { memory = "512Mi" }
          }
        }
      }
    }
  }
}

# Only a PersistentVolume can be local.
# lab: provider 3.1.0: applies, then drifts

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
        }
        volume {
          name = "data"
          local { # expect: ignored-argument
            path = "/data"
          }
        }
      }
    }
  }
}

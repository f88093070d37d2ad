# Recreate has no rolling update.
# lab: provider 3.1.0: apply fails

resource "kubernetes_deployment_v1" "web" {
  wait_for_rollout = false
  metadata {
    name = "web"
  }
  spec {
    strategy {
      type = "Recreate"
      rolling_update { # expect: invalid-combination
        max_surge = 1
      }
    }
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
      }
    }
  }
}

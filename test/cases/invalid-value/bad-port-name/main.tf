# A port's name has at most 15 characters.
# lab: provider 3.1.0: validate fails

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
          port {
            name           = "prometheus-metrics" # expect: invalid-value
            container_port = 9090
          }
        }
      }
    }
  }
}

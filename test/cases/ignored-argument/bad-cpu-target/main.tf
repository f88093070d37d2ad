# The v2 type never sends this.
# lab: provider 3.1.0: applies, then drifts
# lab: provider 2.23.0: applies, then drifts

resource "kubernetes_horizontal_pod_autoscaler_v2" "web" {
  metadata {
    name = "web"
  }
  spec {
    max_replicas = 3
    scale_target_ref {
      api_version = "apps/v1"
      kind        = "Deployment"
      name        = "web"
    }
    target_cpu_utilization_percentage = 50 # expect: ignored-argument
  }
}

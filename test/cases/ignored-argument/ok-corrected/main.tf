# The corrected example of the rule's page.
# lab: provider 3.1.0: applies and settles

resource "kubernetes_horizontal_pod_autoscaler_v1" "web" {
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
    target_cpu_utilization_percentage = 50
  }
}

# With a metric, this type speaks autoscaling/v2beta2.
# lab: provider 3.1.0: apply fails

resource "kubernetes_horizontal_pod_autoscaler" "web" { # expect: removed-api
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
    metric {
      type = "Resource"
      resource {
        name = "cpu"
        target {
          type                = "Utilization"
          average_utilization = 50
        }
      }
    }
  }
}

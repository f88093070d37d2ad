# The corrected example of the rule's page.
# lab: provider 3.1.0: applies and settles

resource "kubernetes_service_v1" "web" {
  metadata {
    name = "web"
  }
  wait_for_load_balancer = false
  spec {
    type                    = "LoadBalancer"
    external_traffic_policy = "Local"
    port {
      port = 80
    }
  }
}

# A ClusterIP Service has no external traffic.
# lab: provider 3.1.0: apply fails

resource "kubernetes_service_v1" "web" {
  metadata {
    name = "web"
  }
  wait_for_load_balancer = false
  spec {
    external_traffic_policy = "Local" # expect: invalid-combination
    port {
      port = 80
    }
  }
}

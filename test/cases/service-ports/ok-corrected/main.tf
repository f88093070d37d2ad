# The corrected example of the rule's page.
# lab: provider 3.1.0: applies and settles

resource "kubernetes_service_v1" "web" {
  metadata {
    name = "web"
  }
  spec {
    port {
      name = "http"
      port = 80
    }
    port {
      name = "https"
      port = 443
    }
  }
}

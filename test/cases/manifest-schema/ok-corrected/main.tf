# The corrected example of the rule's page.
# lab: provider 3.1.0: applies and settles

resource "kubernetes_manifest" "web" {
  manifest = {
    apiVersion = "v1"
    kind       = "Service"
    metadata   = { name = "web", namespace = "default" }
    spec = {
      sessionAffinity = "ClientIP"
      ports           = [{ port = 80 }]
    }
  }
}

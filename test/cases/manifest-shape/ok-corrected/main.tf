# The corrected example of the rule's page.
# lab: provider 3.1.0: applies and settles

resource "kubernetes_manifest" "web" {
  manifest = {
    apiVersion = "v1"
    kind       = "ConfigMap"
    metadata   = { name = "web", namespace = "default" }
    data       = { mode = "live" }
  }
}

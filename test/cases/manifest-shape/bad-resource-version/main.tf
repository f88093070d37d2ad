# Pasted from kubectl get.
# lab: provider 3.1.0: apply fails

resource "kubernetes_manifest" "web" {
  manifest = {
    apiVersion = "v1"
    kind       = "ConfigMap"
    metadata   = { name = "web", namespace = "default", resourceVersion = "12" } # expect: manifest-shape
  }
}

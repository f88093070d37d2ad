# Outside a list, an unknown field fails the plan.
# lab: provider 3.1.0: plan fails

resource "kubernetes_manifest" "web" {
  manifest = {
    apiVersion = "v1"
    kind       = "Service"
    metadata   = { name = "web", namespace = "default" }
    spec = {
      session_affinity = "ClientIP" # expect: manifest-schema
      ports            = [{ port = 80 }]
    }
  }
}

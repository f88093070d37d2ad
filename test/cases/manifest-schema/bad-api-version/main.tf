# Roles are not in the core group.
# lab: provider 3.1.0: plan fails

resource "kubernetes_manifest" "web" {
  manifest = {
    apiVersion = "v1" # expect: manifest-schema
    kind       = "Role"
    metadata   = { name = "web", namespace = "default" }
  }
}

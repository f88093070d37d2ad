# The main provider has kubernetes_manifest.
# lab: provider 3.1.0: applies and settles
resource "kubernetes_manifest" "shop" {
  manifest = { apiVersion = "v1", kind = "Namespace", metadata = { name = "shop" } }
}

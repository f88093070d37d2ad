# lab: not run: it needs a registry, and test/helm/remote.test.ts asks one on loopback
resource "helm_release" "web" {
  name       = "web"
  repository = "oci://registry.example.com/charts"
  chart      = "web"
  version    = "1.3.1" # expect: remote-not-found
}

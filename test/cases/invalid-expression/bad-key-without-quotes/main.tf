# lab: provider 3.1.0: validate fails
resource "kubernetes_namespace_v1" "shop" {
  metadata {
    name = "shop"
    labels = {
      app.kubernetes.io/name = "shop" # expect: invalid-expression
    }
  }
}

# The two agree.
# lab: provider 3.1.0: applies and settles
resource "kubernetes_ingress_v1" "web" {
  metadata {
    name        = "web"
    annotations = { "kubernetes.io/ingress.class" = "public" }
  }
  spec {
    ingress_class_name = "public"
    default_backend {
      service {
        name = "web"
        port {
          number = 80
        }
      }
    }
  }
}

# The annotation and the field differ.
# lab: provider 3.1.0: apply fails
resource "kubernetes_ingress_v1" "web" {
  metadata {
    name        = "web"
    annotations = { "kubernetes.io/ingress.class" = "nginx" } # expect: ingress-class-conflict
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

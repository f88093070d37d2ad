# lab: provider 3.1.0: applies and settles
resource "kubernetes_ingress_v1" "web" {
  metadata {
    name      = "web"
    namespace = "default"
    annotations = {
      "alb.ingress.kubernetes.io/scheme" = "internet-facing"
    }
  }
  spec {
    ingress_class_name = "alb"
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

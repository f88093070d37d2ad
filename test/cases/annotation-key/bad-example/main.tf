# lab: provider 3.1.0: applies and settles
resource "kubernetes_ingress_v1" "web" {
  metadata {
    name      = "web"
    namespace = "default"
    annotations = {
      "nginx.ingress.kubernetes.io/proxy-bodysize" = "50m" # expect: annotation-key
    }
  }
  spec {
    ingress_class_name = "nginx"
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

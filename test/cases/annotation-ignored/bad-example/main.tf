# lab: provider 3.1.0: applies and settles
resource "kubernetes_service_v1" "web" {
  metadata {
    name      = "web"
    namespace = "default"
  }
  spec {
    port {
      port = 80
    }
  }
}

resource "kubernetes_ingress_v1" "web" {
  metadata {
    name      = "web"
    namespace = "default"
    annotations = {
      "traefik.ingress.kubernetes.io/service.serversscheme" = "https" # expect: annotation-ignored
    }
  }
  spec {
    ingress_class_name = "traefik"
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

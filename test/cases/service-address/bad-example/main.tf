# lab: provider 3.1.0: applies and settles
resource "kubernetes_service_v1" "db" {
  metadata {
    name      = "db"
    namespace = "default"
  }
  spec {
    port {
      port        = 80
      target_port = 8080
    }
  }
}

resource "kubernetes_config_map_v1" "settings" {
  metadata {
    name      = "settings"
    namespace = "default"
  }
  data = {
    URL = "http://db.default.svc.cluster.local:8080/" # expect: service-address
  }
}

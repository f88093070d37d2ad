variable "web" {
  type    = any
  default = {}
}

resource "kubernetes_config_map_v1" "web" {
  metadata {
    name      = "web"
    namespace = try(var.web.namespace, "default")
  }
}

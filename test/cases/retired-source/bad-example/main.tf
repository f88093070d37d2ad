# lab: not run: no image is pulled in the lab
resource "kubernetes_pod_v1" "cache" {
  metadata {
    name = "cache"
  }
  spec {
    container {
      name  = "redis"
      image = "bitnami/redis:7.4.2" # expect: retired-source
    }
  }
}

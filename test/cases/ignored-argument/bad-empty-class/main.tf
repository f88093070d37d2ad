# The stored claim has no storageClassName.
# lab: provider 3.1.0: applies and settles

resource "kubernetes_persistent_volume_claim_v1" "web" {
  metadata {
    name = "web"
  }
  wait_until_bound = false
  spec {
    storage_class_name = "" # expect: ignored-argument
    access_modes       = ["ReadWriteOnce"]
    resources {
      requests = { storage = "1Gi" }
    }
  }
}

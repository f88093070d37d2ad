# Before Kubernetes 1.36 a Service's name starts with a letter.
# lab: kubernetes 1.34.3, provider 3.1.0: apply fails
resource "kubernetes_service_v1" "web" {
  metadata {
    name = "3d" # expect: invalid-name
  }
  spec {
    port {
      port = 80
    }
  }
}

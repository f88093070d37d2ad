# lab: provider 3.1.0: applies and settles
resource "kubernetes_network_policy_v1" "office" {
  metadata {
    name = "office"
  }
  spec {
    pod_selector {}
    policy_types = ["Ingress"]
    ingress {
      from {
        ip_block {
          cidr = "192.0.2.0/24"
        }
      }
      from {
        ip_block {
          cidr = "198.51.100.0/24"
        }
      }
    }
  }
}

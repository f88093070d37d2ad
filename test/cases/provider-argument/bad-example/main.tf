# lab: provider 3.1.0: validate fails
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
        ip_block { # expect: provider-argument
          cidr = "198.51.100.0/24"
        }
      }
    }
  }
}

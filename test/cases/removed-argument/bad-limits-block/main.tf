# Provider 2 made limits a map.
# lab: provider 3.1.0: validate fails

terraform {
  required_providers {
    kubernetes = { source = "hashicorp/kubernetes", version = ">= 2.0" }
  }
}

resource "kubernetes_deployment" "web" {
  wait_for_rollout = false
  metadata {
    name = "web"
  }
  spec {
    selector {
      match_labels = { app = "web" }
    }
    template {
      metadata {
        labels = { app = "web" }
      }
      spec {
        container {
          name  = "web"
          image = "nginx:1.27"
          resources {
            limits { # expect: removed-argument
              memory = "512Mi"
            }
          }
        }
      }
    }
  }
}

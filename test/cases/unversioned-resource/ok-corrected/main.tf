# The corrected example of the rule's page.
# lab: provider 3.1.0: applies and settles

terraform {
  required_providers {
    kubernetes = { source = "hashicorp/kubernetes", version = "~> 3.0" }
  }
}

resource "kubernetes_config_map_v1" "web" {
  metadata {
    name = "web"
  }
  data = { mode = "live" }
}

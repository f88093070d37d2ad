# It works, with a deprecation warning.
# lab: provider 3.1.0: applies and settles

terraform {
  required_providers {
    kubernetes = { source = "hashicorp/kubernetes", version = "~> 3.0" }
  }
}

resource "kubernetes_config_map" "web" { # expect: unversioned-resource
  metadata {
    name = "web"
  }
  data = { mode = "live" }
}

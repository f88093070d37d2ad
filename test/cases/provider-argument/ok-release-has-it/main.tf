# lab: provider 3.1.0: applies and settles
terraform {
  required_providers {
    helm = { source = "hashicorp/helm", version = "3.1.2" }
  }
}

resource "helm_release" "web" {
  name            = "web"
  chart           = "${path.module}/chart"
  upgrade_install = true
}

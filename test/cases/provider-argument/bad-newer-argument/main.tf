# lab: helm 3.0.2, provider 3.1.0: validate fails
terraform {
  required_providers {
    helm = { source = "hashicorp/helm", version = "3.0.2" }
  }
}

resource "helm_release" "web" {
  name            = "web"
  chart           = "${path.module}/chart"
  upgrade_install = true # expect: provider-argument
}

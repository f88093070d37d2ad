# lab: helm 2.17.0, provider 3.1.0: validate fails
terraform {
  required_providers {
    helm = { source = "hashicorp/helm", version = "2.17.0" }
  }
}

resource "helm_release" "web" {
  name  = "web"
  chart = "${path.module}/chart"
  set {
    name  = "role"
    value = one([]) # expect: provider-argument
  }
}

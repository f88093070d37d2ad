# The name is empty.
# lab: provider 3.1.0: apply fails

resource "kubernetes_service_account_v1" "deploy" {
  metadata {
    name = "deploy"
  }
}

data "kubernetes_secret_v1" "token" {
  metadata {
    name = kubernetes_service_account_v1.deploy.default_secret_name # expect: default-secret-name
  }
}

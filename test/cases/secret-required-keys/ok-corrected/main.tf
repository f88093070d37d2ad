# The corrected example of the rule's page.
# lab: provider 3.1.0: applies and settles

resource "kubernetes_secret_v1" "registry" {
  metadata {
    name = "registry"
  }
  type = "kubernetes.io/dockerconfigjson"
  data = { ".dockerconfigjson" = jsonencode({ auths = {} }) }
}

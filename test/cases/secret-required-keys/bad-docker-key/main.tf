# The key has a fixed name.
# lab: provider 3.1.0: apply fails

resource "kubernetes_secret_v1" "registry" {
  metadata {
    name = "registry"
  }
  type = "kubernetes.io/dockerconfigjson" # expect: secret-required-keys
  data = { "config.json" = jsonencode({ auths = {} }) }
}

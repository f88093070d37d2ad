# Provider 2 dropped this switch.
# lab: provider 3.1.0: validate fails

provider "kubernetes" {
  load_config_file = false # expect: removed-argument
}

resource "kubernetes_namespace_v1" "shop" {
  metadata {
    name = "shop"
  }
}

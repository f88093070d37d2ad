# Nothing makes the ConfigMap wait. The sleep only makes the race come out the same each time.
# lab: provider 3.1.0: apply fails
resource "terraform_data" "slow" {
  provisioner "local-exec" {
    command = "sleep 5"
  }
}

resource "kubernetes_namespace_v1" "shop" {
  metadata {
    name = "shop"
  }
  depends_on = [terraform_data.slow]
}

resource "kubernetes_config_map_v1" "settings" {
  metadata {
    name      = "settings"
    namespace = "shop" # expect: namespace-not-ordered
  }
}

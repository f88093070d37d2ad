# The reference orders the two.
# lab: provider 3.1.0: applies and settles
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
    namespace = kubernetes_namespace_v1.shop.metadata[0].name
  }
}

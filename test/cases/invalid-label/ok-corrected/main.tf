# The corrected example of the rule's page.
# lab: provider 3.1.0: applies and settles

resource "kubernetes_config_map_v1" "web" {
  metadata {
    name        = "web"
    annotations = { image = "nginx:1.27" }
  }
}

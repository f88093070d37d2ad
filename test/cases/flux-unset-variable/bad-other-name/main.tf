# lab: not run: the lab has no Argo CD or Flux
resource "flux_bootstrap_git" "this" {
  path = "clusters/prod"
}

resource "kubernetes_config_map_v1" "variables" {
  metadata {
    name      = "cluster-variables"
    namespace = "flux-system"
  }
  data       = { domain_name = "shop.example.com" }
  depends_on = [flux_bootstrap_git.this]
}

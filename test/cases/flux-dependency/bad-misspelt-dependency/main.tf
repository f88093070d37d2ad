# lab: not run: the lab has no Argo CD or Flux
resource "flux_bootstrap_git" "this" {
  path = "clusters/prod"
}

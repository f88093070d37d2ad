# lab: not run: the lab has no Argo CD or Flux
resource "kubectl_manifest" "shop" {
  yaml_body = yamlencode({
    apiVersion = "argoproj.io/v1alpha1"
    kind       = "Application"
    metadata   = { name = "shop", namespace = "argocd" }
    spec = {
      project     = "default"
      source      = { repoURL = "https://git.example.com/team/platform.git", path = "apps" }
      destination = { server = "https://kubernetes.default.svc", namespace = "shop" }
    }
  })
}

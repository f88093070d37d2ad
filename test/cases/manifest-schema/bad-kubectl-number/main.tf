# kubectl_manifest converts nothing.
# lab: provider 3.1.0: apply fails

resource "kubectl_manifest" "web" {
  wait_for_rollout = false
  yaml_body = yamlencode({
    apiVersion = "apps/v1"
    kind       = "Deployment"
    metadata   = { name = "web", namespace = "default" }
    spec = {
      selector = { matchLabels = { app = "web" } }
      template = {
        metadata = { labels = { app = "web" } }
        spec = {
          containers = [{
            name  = "web"
            image = "nginx:1.27"
            env   = [{ name = "PORT", value = 8080 }] # expect: manifest-schema
          }]
        }
      }
    }
  })
}

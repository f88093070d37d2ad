# A client-side apply drops an unknown field.
# lab: provider 3.1.0: applies and settles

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
            name              = "web"
            image             = "nginx:1.27"
            image_pull_policy = "Always" # expect: manifest-schema
          }]
        }
      }
    }
  })
}

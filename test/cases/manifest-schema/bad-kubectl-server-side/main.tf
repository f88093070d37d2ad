# A server-side apply refuses an unknown field.
# lab: provider 3.1.0: apply fails

resource "kubectl_manifest" "web" {
  wait_for_rollout  = false
  server_side_apply = true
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

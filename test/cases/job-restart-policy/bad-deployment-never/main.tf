# A Deployment's pods restart always.
# lab: provider 3.1.0: apply fails

resource "kubernetes_manifest" "web" {
  manifest = {
    apiVersion = "apps/v1"
    kind       = "Deployment"
    metadata   = { name = "web", namespace = "default" }
    spec = {
      selector = { matchLabels = { app = "web" } }
      template = {
        metadata = { labels = { app = "web" } }
        spec = {
          restartPolicy = "Never" # expect: job-restart-policy
          containers = [{
            name  = "web"
            image = "nginx:1.27"
          }]
        }
      }
    }
  }
}

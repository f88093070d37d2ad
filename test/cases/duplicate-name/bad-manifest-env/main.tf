# A server-side apply cannot merge a list with a repeated key.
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
          containers = [{
            name  = "web"
            image = "nginx:1.27"
            env = [
              { name = "MODE", value = "test" },
              { name = "MODE", value = "live" }, # expect: duplicate-name
            ]
          }]
        }
      }
    }
  }
}

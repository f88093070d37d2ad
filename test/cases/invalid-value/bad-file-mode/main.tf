# In a manifest, 644 is a decimal number.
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
          volumes = [{ name = "keys", secret = { secretName = "keys", defaultMode = 644 } }] # expect: invalid-value
          containers = [{
            name  = "web"
            image = "nginx:1.27"
          }]
        }
      }
    }
  }
}

# In a manifest, the default is Always.
# lab: provider 3.1.0: apply fails

resource "kubernetes_manifest" "web" {
  computed_fields = ["metadata.labels", "metadata.annotations", "spec.template.metadata"]
  manifest = {
    apiVersion = "batch/v1"
    kind       = "Job"
    metadata   = { name = "web", namespace = "default" }
    spec = {
      template = {
        spec = { # expect: job-restart-policy
          containers = [{ name = "load", image = "busybox:1.37" }]
        }
      }
    }
  }
}

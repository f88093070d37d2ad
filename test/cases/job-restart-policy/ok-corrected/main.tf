# The corrected example of the rule's page.
# lab: provider 3.1.0: applies and settles

resource "kubernetes_manifest" "web" {
  computed_fields = ["metadata.labels", "metadata.annotations", "spec.template.metadata"]
  manifest = {
    apiVersion = "batch/v1"
    kind       = "Job"
    metadata   = { name = "web", namespace = "default" }
    spec = {
      template = {
        spec = {
          restartPolicy = "Never"
          containers    = [{ name = "load", image = "busybox:1.37" }]
        }
      }
    }
  }
}

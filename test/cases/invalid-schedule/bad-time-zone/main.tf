# The zone has a field of its own.
# lab: kubernetes 1.29.4, provider 3.1.0: apply fails

resource "kubernetes_manifest" "web" {
  manifest = {
    apiVersion = "batch/v1"
    kind       = "CronJob"
    metadata   = { name = "web", namespace = "default" }
    spec = {
      schedule = "CRON_TZ=UTC 0 3 * * *" # expect: invalid-schedule
      jobTemplate = { spec = { template = { spec = {
        restartPolicy = "Never"
        containers    = [{ name = "report", image = "busybox:1.37" }]
      } } } }
    }
  }
}

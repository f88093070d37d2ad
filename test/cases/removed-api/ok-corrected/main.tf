# The corrected example of the rule's page.
# lab: provider 3.1.0: applies and settles

resource "kubernetes_cron_job_v1" "report" {
  metadata {
    name = "report"
  }
  spec {
    schedule = "0 3 * * *"
    job_template {
      metadata {}
      spec {
        template {
          metadata {}
          spec {
            container {
              name  = "report"
              image = "busybox:1.37"
            }
          }
        }
      }
    }
  }
}

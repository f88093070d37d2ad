# Sunday is 0.
# lab: provider 3.1.0: validate fails

resource "kubernetes_cron_job_v1" "report" {
  metadata {
    name = "report"
  }
  spec {
    schedule = "0 3 * * 7" # expect: invalid-schedule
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

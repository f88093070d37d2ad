# Only one bound may be set.
# lab: provider 3.1.0: apply fails

resource "kubernetes_pod_disruption_budget_v1" "web" {
  metadata {
    name = "web"
  }
  spec {
    min_available   = 1
    max_unavailable = 1 # expect: disruption-budget-conflict
    selector {
      match_labels = { app = "web" }
    }
  }
}

# The corrected example of the rule's page.
# lab: provider 3.1.0: applies and settles

resource "kubernetes_pod_disruption_budget_v1" "web" {
  metadata {
    name = "web"
  }
  spec {
    min_available = 1
    selector {
      match_labels = { app = "web" }
    }
  }
}

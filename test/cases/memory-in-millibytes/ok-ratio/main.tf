# A ratio has no unit: a limit may be 1.5 times its request.
# lab: provider 3.1.0: applies and settles

resource "kubernetes_limit_range_v1" "burst" {
  metadata {
    name = "burst"
  }
  spec {
    limit {
      type                    = "Container"
      max_limit_request_ratio = { memory = "1500m" }
    }
  }
}

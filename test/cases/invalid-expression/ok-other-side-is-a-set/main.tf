# lab: provider 3.1.0: applies and settles
locals {
  teams = ["shop", "search"]
}

resource "kubernetes_namespace_v1" "team" {
  for_each = length(local.teams) > 0 ? local.teams : toset(["none"])
  metadata {
    name = each.value
  }
}

# lab: provider 3.1.0: validate fails
locals {
  teams = ["shop", "search"]
}

resource "kubernetes_namespace_v1" "team" {
  for_each = local.teams # expect: invalid-expression
  metadata {
    name = each.value
  }
}

# lab: provider 3.1.0: validate fails
variable "teams" {
  type = list(string)
}

resource "kubernetes_namespace_v1" "team" {
  for_each = length(var.teams) > 0 ? var.teams : [] # expect: invalid-expression
  metadata {
    name = each.value
  }
}

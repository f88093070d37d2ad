export function call(source: string, more = "", name = "app") {
  return `module "${name}" {\n  source = "${source}"\n  ${more}\n}\n`;
}

/** A module that needs `memory`, which must be a quantity. */
export const QUOTA = `variable "memory" {}
resource "kubernetes_resource_quota_v1" "team" {
  metadata {
    name = "team"
  }
  spec {
    hard = { "limits.memory" = var.memory }
  }
}
`;

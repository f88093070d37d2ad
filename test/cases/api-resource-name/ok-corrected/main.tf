# lab: provider 3.1.0: applies and settles
resource "kubernetes_cluster_role_v1" "viewer" {
  metadata {
    name = "viewer"
  }
  rule {
    api_groups = ["apps"]
    resources  = ["deployments"]
    verbs      = ["get", "list"]
  }
}

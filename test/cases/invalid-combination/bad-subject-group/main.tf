# A ServiceAccount is in the core group.
# lab: provider 3.1.0: apply fails

resource "kubernetes_role_binding_v1" "web" {
  metadata {
    name = "web"
  }
  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = "ClusterRole"
    name      = "view"
  }
  subject {
    api_group = "rbac.authorization.k8s.io" # expect: invalid-combination
    kind      = "ServiceAccount"
    name      = "web"
  }
}

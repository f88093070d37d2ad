# The host is not known at the first plan.
# lab: not run: it needs a cloud account; ok-stand-in shows the failure

resource "digitalocean_kubernetes_cluster" "main" {
  name    = "main"
  region  = "ams3"
  version = "latest"
  node_pool {
    name = "main"
    size = "s-2vcpu-2gb"
  }
}

provider "kubernetes" {
  host = digitalocean_kubernetes_cluster.main.endpoint # expect: cluster-in-same-apply
}

resource "kubernetes_manifest" "web" {
  manifest = {
    apiVersion = "v1"
    kind       = "Namespace"
    metadata   = { name = "shop" }
  }
}

# The corrected example of the rule's page.
# lab: not run: it needs a cloud account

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
  host = digitalocean_kubernetes_cluster.main.endpoint
}

resource "kubernetes_namespace_v1" "shop" {
  metadata {
    name = "shop"
  }
}

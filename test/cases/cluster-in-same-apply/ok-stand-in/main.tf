# terraform_data stands in for a cluster, to show what an unknown host does. It is no cluster, so there is no finding.
# lab: provider 3.1.0: plan fails

resource "terraform_data" "cluster" {
  input = "https://127.0.0.1"
}

provider "kubernetes" {
  config_path = "/dev/null"
  host        = terraform_data.cluster.output
}

resource "kubernetes_manifest" "web" {
  manifest = {
    apiVersion = "v1"
    kind       = "Namespace"
    metadata   = { name = "shop" }
  }
}

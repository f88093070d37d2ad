# lab: not run: it needs a cloud account
resource "aws_eks_cluster" "main" {
  name = "main"
}

resource "aws_eks_node_group" "system" {
  cluster_name = aws_eks_cluster.main.name
  taint {
    key    = "CriticalAddonsOnly"
    effect = "NO_SCHEDULE"
  }
}

provider "kubernetes" {
  host = aws_eks_cluster.main.endpoint
}

resource "kubernetes_pod_v1" "web" {
  metadata {
    name = "web"
  }
  spec {
    toleration {
      key      = "CriticalAddonsOnly"
      operator = "Exists"
    }
    container {
      name  = "web"
      image = "nginx:1.27"
    }
  }
}

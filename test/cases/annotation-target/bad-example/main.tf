# lab: not run: it needs Traefik; read in its source, pkg/provider/kubernetes/crd
resource "kubectl_manifest" "limit" {
  yaml_body = <<-YAML
    apiVersion: traefik.io/v1alpha1
    kind: Middleware
    metadata: { name: limit, namespace: default }
    spec: { rateLimit: { average: 50 } }
  YAML
}

resource "kubernetes_ingress_v1" "web" {
  metadata {
    name      = "web"
    namespace = "default"
    annotations = {
      "traefik.ingress.kubernetes.io/router.middlewares" = "limit@kubernetescrd" # expect: annotation-target
    }
  }
  spec {
    ingress_class_name = "traefik"
    default_backend {
      service {
        name = "web"
        port {
          number = 80
        }
      }
    }
  }
}

# No grant lets the route reach the Service.
# lab: not run: needs the Gateway API definitions and a controller
resource "kubernetes_service_v1" "web" {
  metadata {
    name = "web"
  }
  spec {
    selector = { app = "web" }
    port {
      port = 80
    }
  }
}

resource "kubectl_manifest" "route" {
  yaml_body = <<-YAML
    apiVersion: gateway.networking.k8s.io/v1
    kind: HTTPRoute
    metadata: { name: web, namespace: edge }
    spec:
      rules:
        - backendRefs:
            - name: web
              namespace: default # expect: missing-reference-grant
              port: 80
  YAML
}

# A grant lets the route reach the Service.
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
              namespace: default
              port: 80
  YAML
}

resource "kubectl_manifest" "grant" {
  yaml_body = <<-YAML
    apiVersion: gateway.networking.k8s.io/v1beta1
    kind: ReferenceGrant
    metadata: { name: from-edge, namespace: default }
    spec:
      from: [{ group: gateway.networking.k8s.io, kind: HTTPRoute, namespace: edge }]
      to: [{ group: "", kind: Service }]
  YAML
}

# lab: not run: it needs a Gateway controller
resource "kubectl_manifest" "gateway" {
  yaml_body = <<-YAML
    apiVersion: gateway.networking.k8s.io/v1
    kind: Gateway
    metadata: { name: public, namespace: edge }
    spec:
      gatewayClassName: envoy
      listeners:
        - name: http
          port: 80
          protocol: HTTP
          allowedRoutes: { namespaces: { from: All } }
  YAML
}

resource "kubectl_manifest" "route" {
  yaml_body = <<-YAML
    apiVersion: gateway.networking.k8s.io/v1
    kind: HTTPRoute
    metadata: { name: web, namespace: shop }
    spec:
      parentRefs:
        - name: public
          namespace: edge
  YAML
}

# lab: provider 3.1.0: apply fails
resource "kubectl_manifest" "definition" {
  yaml_body = <<-YAML
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: { name: widgets.example.com }
    spec:
      group: example.com
      scope: Cluster
      names: { kind: Widget, plural: widgets }
      versions:
        - name: v1
          served: true
          storage: true
          schema: { openAPIV3Schema: { type: object } }
  YAML

  depends_on = [kubectl_manifest.widget]
}

resource "kubectl_manifest" "widget" { # expect: crd-not-ordered
  yaml_body = <<-YAML
    apiVersion: example.com/v1
    kind: Widget
    metadata: { name: first }
  YAML
}

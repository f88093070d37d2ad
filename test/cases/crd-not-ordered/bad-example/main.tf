# lab: not run: the two race; a definition that comes late is shown by bad-definition-waits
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
}

resource "kubectl_manifest" "widget" { # expect: crd-not-ordered
  yaml_body = <<-YAML
    apiVersion: example.com/v1
    kind: Widget
    metadata: { name: first }
  YAML
}

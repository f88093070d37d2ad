# Only the first document is applied.
# lab: provider 3.1.0: applies and settles

resource "kubectl_manifest" "namespaces" {
  yaml_body = file("${path.module}/namespaces.yaml") # expect: manifest-shape
}

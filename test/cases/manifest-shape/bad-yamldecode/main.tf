# yamldecode reads one document.
# lab: provider 3.1.0: validate fails

resource "kubernetes_manifest" "namespaces" {
  manifest = yamldecode(file("${path.module}/namespaces.yaml")) # expect: manifest-shape
}

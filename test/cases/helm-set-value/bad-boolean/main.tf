# Helm makes a boolean of it.
# lab: provider 3.1.0: apply fails

resource "helm_release" "web" {
  name  = "web"
  chart = "./chart"
  set   = [{ name = "annotations.internal", value = "true" }] # expect: helm-set-value
}

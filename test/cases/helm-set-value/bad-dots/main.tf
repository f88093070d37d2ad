# Helm splits a name at dots.
# lab: provider 3.1.0: apply fails

resource "helm_release" "web" {
  name  = "web"
  chart = "./chart"
  set   = [{ name = "annotations.example.com/role", value = "web" }] # expect: helm-set-value
}

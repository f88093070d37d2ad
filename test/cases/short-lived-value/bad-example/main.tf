# lab: provider 3.1.0: applies, then drifts
resource "kubernetes_secret_v1" "admin" {
  metadata {
    name = "admin"
  }
  data = { hash = bcrypt("example") } # expect: short-lived-value
}

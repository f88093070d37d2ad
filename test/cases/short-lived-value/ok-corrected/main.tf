# lab: provider 3.1.0: applies and settles
resource "kubernetes_secret_v1" "admin" {
  metadata {
    name = "admin"
  }
  data = { hash = bcrypt("example") }

  lifecycle {
    ignore_changes = [data]
  }
}

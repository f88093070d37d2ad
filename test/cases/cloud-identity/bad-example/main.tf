# lab: not run: it needs a cloud account
variable "issuer" {}

resource "aws_iam_role" "reports" {
  assume_role_policy = jsonencode({
    Statement = [{
      Effect    = "Allow"
      Action    = "sts:AssumeRoleWithWebIdentity"
      Principal = { Federated = "arn:aws:iam::111122223333:oidc-provider/${var.issuer}" }
      Condition = { StringEquals = { "${var.issuer}:sub" = "system:serviceaccount:default:export" } }
    }]
  })
}

resource "kubernetes_service_account_v1" "export" {
  metadata {
    name      = "export"
    namespace = "shop"
    annotations = {
      "eks.amazonaws.com/role-arn" = aws_iam_role.reports.arn # expect: cloud-identity
    }
  }
}

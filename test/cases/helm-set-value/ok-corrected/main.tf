# The corrected example of the rule's page.
# lab: provider 3.1.0: applies and settles

resource "helm_release" "web" {
  name  = "web"
  chart = "./chart"
  set   = [{ name = "annotations.ranges", value = "10.0.0.0/8\\,172.16.0.0/12" }]
}

# In a manifest, data is base64.
# lab: provider 3.1.0: apply fails

resource "kubectl_manifest" "web" {
  wait_for_rollout = false
  yaml_body = yamlencode({
    apiVersion = "v1"
    kind       = "Secret"
    metadata   = { name = "web", namespace = "default" }
    data       = { greeting = "hello world" } # expect: invalid-value
  })
}

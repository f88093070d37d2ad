apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  address: https://${domain}/ # expect: flux-unset-variable

apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  address: https://${domain_name}/

apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: database
  namespace: flux-system
spec:
  interval: 10m
  prune: true
  targetNamespace: shop
  sourceRef: { kind: GitRepository, name: flux-system }
  path: ./database

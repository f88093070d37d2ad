resources: [settings.yaml]
patches:
  - target: { kind: ConfigMap, name: setings } # expect: patch-matches-nothing
    patch: |
      - { op: add, path: /data/mode, value: live }

resources: [settings.yaml]
patches:
  - target: { kind: ConfigMap, name: settings }
    patch: |
      - { op: add, path: /data/mode, value: live }

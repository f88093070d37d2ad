resources: [settings.yaml]
images:
  - name: web
    newTag: "1.10"

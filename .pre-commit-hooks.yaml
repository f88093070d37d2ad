- id: tfkubelint
  name: tfkubelint
  description: Lint the whole repository when Terraform, its variables or its YAML change
  language: node
  entry: tfkubelint
  files: \.((tf|tofu|tfvars)(\.json)?|ya?ml|tpl|tftpl|tmpl)$|\.tfkubelint\.json$|\.terraform\.lock\.hcl$
  # A change in one file can cause a finding in another.
  pass_filenames: false

- id: tfkubelint-changed
  name: tfkubelint (changed files)
  description: Lint the changed Terraform files, each with its module as context
  language: node
  entry: tfkubelint lint
  files: \.(tf|tofu)(\.json)?$
  require_serial: true

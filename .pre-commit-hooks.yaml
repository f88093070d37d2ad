- id: tfkubelint
  name: tfkubelint
  description: Lint the whole repository when Terraform, Terragrunt, their variables or their YAML change
  language: node
  entry: tfkubelint
  files: \.((tf|tofu|tfvars|hcl)(\.json)?|ya?ml|env|tpl|tftpl|tmpl)$|(^|/)Kustomization$|\.tfkubelint\.json$
  # A change in one file can cause a finding in another.
  pass_filenames: false

- id: tfkubelint-changed
  name: tfkubelint (changed files)
  description: Lint the changed Terraform and Terragrunt files, each with its module as context
  language: node
  entry: tfkubelint lint
  files: \.(tf|tofu|hcl)(\.json)?$
  require_serial: true

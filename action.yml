name: tfkubelint
description: Lint Terraform and OpenTofu code that manages Kubernetes, with annotations, a job summary and SARIF
branding:
  icon: check-circle
  color: blue

inputs:
  paths:
    description: Folders or files to lint, one on each line
    default: .
  working-directory:
    description: The folder that the other inputs' paths start from
    default: .
  fail-on:
    description: "The lowest level that fails the step: error, warning, note or never"
    default: warning
  fail-on-unchecked:
    description: Fail the step if anything could not be checked, such as a chart that is not downloaded
    default: "false"
  config:
    description: The config file, if not the nearest .tfkubelint.yaml
  baseline:
    description: A baseline file, whose findings are left out
  since:
    description: A commit, such as the base of a pull request. Only findings that it lacks are annotated and fail the step; SARIF has all
  var-files:
    description: Variable files, one on each line
  kubernetes-version:
    description: The cluster's version, as X.Y
  provider-version:
    description: The Kubernetes provider's release, as X.Y.Z
  helm-provider-version:
    description: The Helm provider's release, as X.Y.Z
  fetch:
    description: Download remote modules and Helm charts, with terraform get and helm pull. The job then connects to every repository that the code names
    default: "false"
  chart-cache:
    description: The folder of downloaded charts, to keep between runs
  module-cache:
    description: The folder of downloaded modules, to keep between runs
  cache-dir:
    description: A folder outside the repository for the results of roots, to keep between runs
  sarif-file:
    description: Where to write the SARIF report
    default: tfkubelint.sarif

outputs:
  sarif-file:
    description: The absolute path of the SARIF report, also when findings fail the step; empty if the run could not start
    value: ${{ steps.lint.outputs.sarif-file }}
  exit-code:
    description: 0 for nothing at or above fail-on, 1 for findings, 2 if the run is not complete
    value: ${{ steps.lint.outputs.exit-code }}

runs:
  using: composite
  steps:
    - name: Build tfkubelint
      shell: bash
      working-directory: ${{ github.action_path }}
      run: npm ci --include=dev --ignore-scripts && npm run build -- --no-types
    - name: Lint
      id: lint
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh"
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_FAIL_ON_UNCHECKED: ${{ inputs.fail-on-unchecked }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_VAR_FILES: ${{ inputs.var-files }}
        INPUT_KUBERNETES_VERSION: ${{ inputs.kubernetes-version }}
        INPUT_PROVIDER_VERSION: ${{ inputs.provider-version }}
        INPUT_HELM_PROVIDER_VERSION: ${{ inputs.helm-provider-version }}
        INPUT_FETCH: ${{ inputs.fetch }}
        INPUT_CHART_CACHE: ${{ inputs.chart-cache }}
        INPUT_MODULE_CACHE: ${{ inputs.module-cache }}
        INPUT_CACHE_DIR: ${{ inputs.cache-dir }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}

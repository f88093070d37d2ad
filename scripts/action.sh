#!/usr/bin/env bash
# The GitHub Action's lint step. Its inputs come in the environment, and each becomes one argument, never code.
set -euo pipefail

reports="$(mktemp -d)"
trap 'rm -rf "$reports"' EXIT
arguments=()

# Adds an argument for each line of $2 that is not empty, with $1 before it.
add_lines() {
  local line
  while read -r line; do
    line="${line%$'\r'}"
    if [ -n "$line" ]; then arguments+=("$1$line"); fi
  done <<<"$2"
}

add_lines --fail-on= "${INPUT_FAIL_ON:-}"
add_lines --config= "${INPUT_CONFIG:-}"
add_lines --baseline= "${INPUT_BASELINE:-}"
add_lines --var-file= "${INPUT_VAR_FILES:-}"
add_lines --kubernetes-version= "${INPUT_KUBERNETES_VERSION:-}"
add_lines --provider-version= "${INPUT_PROVIDER_VERSION:-}"
add_lines --helm-provider-version= "${INPUT_HELM_PROVIDER_VERSION:-}"
add_lines --chart-cache= "${INPUT_CHART_CACHE:-}"
add_lines --module-cache= "${INPUT_MODULE_CACHE:-}"
add_lines --cache-dir= "${INPUT_CACHE_DIR:-}"
if [ "${INPUT_FETCH:-}" = true ]; then arguments+=(--fetch); fi
only_for_lint=()
if [ "${INPUT_FAIL_ON_UNCHECKED:-}" = true ]; then only_for_lint+=(--fail-on-unchecked); fi
options=${#arguments[@]}
arguments+=(--)
add_lines "" "${INPUT_PATHS:-}"

status=0
command="$(dirname "$0")/../dist/tfkubelint.cjs"
lint() { node "$command" lint ${only_for_lint[@]+"${only_for_lint[@]}"} "$@" "${arguments[@]}"; }
shown=(--format=github "--format=markdown=$reports/summary")
if [ -n "${INPUT_SINCE:-}" ]; then
  lint "--since=$INPUT_SINCE" "${shown[@]}" || status=$?
  # Code scanning closes every alert that a report lacks, so SARIF comes from a run over everything.
  if [ -f "$reports/summary" ]; then
    lint "--format=sarif=$reports/sarif" || true
    echo >>"$reports/summary"
    node "$command" diff --format=markdown "${arguments[@]:0:options}" -- "$INPUT_SINCE" "${arguments[@]:options+1}" >>"$reports/summary" || true
  fi
else
  lint "${shown[@]}" "--format=sarif=$reports/sarif" || status=$?
fi
echo "exit-code=$status" >>"$GITHUB_OUTPUT"

if [ -f "$reports/summary" ]; then cat "$reports/summary" >>"$GITHUB_STEP_SUMMARY"; fi
if [ -f "$reports/sarif" ]; then
  # Only its first line: a second would be read as another output.
  read -r sarif <<<"${INPUT_SARIF_FILE:-tfkubelint.sarif}"
  sarif="$(node -p 'path.resolve(process.argv[1])' -- "$sarif")"
  mkdir -p "$(dirname "$sarif")"
  cp "$reports/sarif" "$sarif"
  echo "sarif-file=$sarif" >>"$GITHUB_OUTPUT"
fi
exit "$status"

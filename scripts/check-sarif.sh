#!/usr/bin/env bash
# Holds our SARIF to Microsoft's validator and its rules for GitHub. The validator is 100 MB, so it is installed apart.
set -euo pipefail
checkout="$(cd "$(dirname "$0")/.." && pwd)"
scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
npm install --silent --prefix "$scratch" @microsoft/sarif-multitool@5

# From a subfolder of a repository, with spaces and accents in the paths, a file that does not parse and every rule.
git init --quiet repository
mkdir -p "repository/infra café/broken"
cd "repository/infra café"
cp -R "$checkout/examples/shop" "boutique d'été #1"
cp -R "$checkout/test/cases" cases
echo 'resource "x" {' >broken/main.tf
node "$checkout/dist/tfkubelint.cjs" --format sarif --output "$scratch/report.sarif" 2>/dev/null || [ $? = 2 ]
cd "$scratch"
grep -q '"uri": "infra%20caf%C3%A9/boutique%20' report.sarif

validator="$(node -p 'require("@microsoft/sarif-multitool")')"
DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 "$validator" validate report.sarif \
  --rule-kind 'Sarif;Gh' --level 'Error;Warning' --output verdict.sarif
node -e '
  const [run] = JSON.parse(fs.readFileSync("verdict.sarif", "utf8").replace(/^\ufeff/, "")).runs;
  const errors = run.results.filter(({ level }) => level === "error");
  console.log("check-sarif: %d errors, %d warnings", errors.length, run.results.length - errors.length);
  process.exitCode = errors.length > 0 || !run.invocations[0].executionSuccessful ? 1 : 0;
'

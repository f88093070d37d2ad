#!/usr/bin/env bash
# Installs the tarball, the last commit by its git URL, and the executable outside the checkout, and uses each as a new user would.
set -euo pipefail
checkout="$(cd "$(dirname "$0")/../.." && pwd)"
scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT
export XDG_CACHE_HOME="$scratch/cache"

fail() {
  echo "check-install: $1" >&2
  exit 1
}

try_install() {
  mkdir "$scratch/$1"
  cd "$scratch/$1"
  echo '{ "private": true }' >package.json
  npm install --no-audit --no-fund "$2"
  cp -R "$checkout/examples/shop" shop
  local command=node_modules/.bin/tfkubelint status=0

  "$command" shop -f compact=found.txt -f sarif=found.sarif || status=$?
  [ "$status" = 1 ] || fail "$1: linting the example exits with $status, not 1"
  grep -q ingress-cross-namespace found.txt || fail "$1: a finding is missing"
  "$command" --help >/dev/null
  "$command" lsp --help >/dev/null
  [ -f node_modules/tfkubelint/dist/types/index.d.ts ] || fail "$1: the types are missing"
  node --input-type=module -e '
    import assert from "node:assert";
    import { lint } from "tfkubelint";
    assert((await lint({ paths: ["shop"] })).findings.length > 0);
  '
  echo "check-install: $1 works"
}

(cd "$checkout" && npm pack --silent --pack-destination "$scratch")
try_install tarball "$scratch"/tfkubelint-*.tgz
url="git+file://$checkout#$(git -C "$checkout" rev-parse HEAD)"
try_install git "$url"

# As pre-commit installs it.
npm install --global --install-links --prefix "$scratch/global" "$url"
"$scratch/global/bin/tfkubelint" "$checkout/examples/shop" --fail-on never --format compact

cd "$checkout"
npm run --silent package:executable
npm run --silent check:executable

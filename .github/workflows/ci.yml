name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        node: [20, 22, 24]
    steps:
      - uses: actions/checkout@v5
        with:
          # The install from a git URL clones this checkout.
          fetch-depth: 0
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
      # .ci/run installs Terraform and OpenTofu with it. The runner has none of the three.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run

  action:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: ./
        id: lint
        with:
          paths: examples/shop
          fail-on: never
      - run: test -s "$SARIF"
        env:
          SARIF: ${{ steps.lint.outputs.sarif-file }}
      - run: npm run check:sarif

name: Release

# A tag such as v1.2.3 makes a draft release, which a maintainer reads and publishes.
on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  package:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          # The install from a git URL clones this checkout.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - name: The tag names the package's version
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      # .ci/run installs Terraform and OpenTofu with it. The runner has none of the three.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run
      - run: npm pack
      - uses: actions/upload-artifact@v4
        with:
          name: package
          path: |
            tfkubelint-*.tgz
            tfkubelint.vsix
          if-no-files-found: error

  executable:
    strategy:
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          # The executable holds this Node, so it must be one that still gets security fixes.
          node-version: 22
      - run: npm ci --ignore-scripts
      - run: npm run build -- --no-types
      - run: npm run package:executable
      - run: npm run check:executable
      - uses: actions/upload-artifact@v4
        with:
          name: executable-${{ matrix.os }}
          path: release/
          if-no-files-found: error

  draft:
    needs: [package, executable]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: files
          merge-multiple: true
      - name: Make the draft
        working-directory: files
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- * > ../SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes "See CHANGELOG.md." ../SHA256SUMS ./*

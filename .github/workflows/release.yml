name: release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  binary:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest image, so that the binary asks for the oldest glibc.
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu, program: mantic }
          - { runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu, program: mantic }
          - { runner: macos-latest, target: aarch64-apple-darwin, program: mantic }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc, program: mantic.exe }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      PROGRAM: ${{ matrix.program }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 21
      - run: cargo build --locked --release --package mantic --target "$TARGET"
      - run: scripts/try-binary "target/$TARGET/release/$PROGRAM"
      - run: |
          mkdir "mantic-$TARGET"
          cp "target/$TARGET/release/$PROGRAM" README.md SECURITY.md LICENSE-* "mantic-$TARGET"
          tar -czf "mantic-$TARGET.tar.gz" "mantic-$TARGET"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: mantic-${{ matrix.target }}.tar.gz

  install:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 21
      - run: cargo install --locked --git "file://$PWD" --rev "$GITHUB_SHA" --root "$RUNNER_TEMP/git" mantic
      - run: scripts/try-binary "$RUNNER_TEMP/git/bin/mantic"
      - run: scripts/with-packaged install --path . --root "$RUNNER_TEMP/packaged"
      - run: scripts/try-binary "$RUNNER_TEMP/packaged/bin/mantic"

  draft:
    if: github.ref_type == 'tag'
    needs: [binary, install]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum mantic-*.tar.gz >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes mantic-*.tar.gz SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}

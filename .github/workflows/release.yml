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
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu, platform: linux-x86_64, program: mantic }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, platform: linux-aarch_64, program: mantic }
          - { runner: macos-latest, target: aarch64-apple-darwin, platform: osx-aarch_64, program: mantic }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc, platform: windows-x86_64, program: mantic.exe }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      PLATFORM: ${{ matrix.platform }}
      PROGRAM: ${{ matrix.program }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 21
      # Linked against an old glibc, so that it runs on older systems than the runner's.
      - if: runner.os == 'Linux'
        run: |
          python3 -m venv "$RUNNER_TEMP/zig"
          source "$RUNNER_TEMP/zig/bin/activate"
          pip install cargo-zigbuild==0.24.1 ziglang==0.15.2
          cargo zigbuild --locked --release --package mantic --target "$TARGET.2.28"
      - if: runner.os != 'Linux'
        run: cargo build --locked --release --package mantic --target "$TARGET"
      - run: scripts/try-binary "target/$TARGET/release/$PROGRAM"
      - run: |
          mkdir "mantic-$TARGET"
          cp "target/$TARGET/release/$PROGRAM" README.md SECURITY.md LICENSE-* "mantic-$TARGET"
          tar -czf "mantic-$TARGET.tar.gz" "mantic-$TARGET"
          mkdir programs
          cp "mantic-$TARGET/$PROGRAM" "programs/$PLATFORM"
      - uses: actions/upload-artifact@v7
        with:
          name: program-${{ matrix.target }}
          path: |
            mantic-${{ matrix.target }}.tar.gz
            programs

  install:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 21
      - run: cargo install --locked --git "file://$PWD" --rev "$GITHUB_SHA" --root "$RUNNER_TEMP/git" mantic
      - run: scripts/try-binary "$RUNNER_TEMP/git/bin/mantic"
      - run: scripts/with-packaged install --path . --root "$RUNNER_TEMP/packaged"
      - run: scripts/try-binary "$RUNNER_TEMP/packaged/bin/mantic"

  package:
    needs: binary
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 21
      - uses: actions/download-artifact@v8
        with:
          pattern: program-*
          merge-multiple: true
          path: release
      # The Action looks for the release under the version in Cargo.toml.
      - if: github.ref_type == 'tag'
        run: grep --line-regexp --fixed-strings "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - name: Build the plugins
        run: |
          programs=()
          for file in release/programs/*; do programs+=("${file##*/}=$file"); done
          scripts/package-plugins "$RUNNER_TEMP/repository" "${programs[@]}"
          rm -r release/programs
      # Maven Central wants a signature for each file, and makes its own lists of versions.
      - name: Bundle them for Maven Central
        working-directory: ${{ runner.temp }}/repository
        env:
          SIGNING_KEY: ${{ secrets.SIGNING_KEY }}
          SIGNING_PASSPHRASE: ${{ secrets.SIGNING_PASSPHRASE }}
        run: |
          find . -name 'maven-metadata*' -delete
          if [ -n "$SIGNING_KEY" ]; then
            gpg --batch --import <<<"$SIGNING_KEY"
            find . -type f -regex '.*\.\(pom\|jar\|module\|exe\)' | while read -r file; do
              gpg --batch --pinentry-mode loopback --passphrase-fd 0 --armor --detach-sign "$file" <<<"$SIGNING_PASSPHRASE"
            done
          else
            echo "::warning::The bundle is not signed, since the secret SIGNING_KEY is not set."
          fi
          zip --quiet --recurse-paths "$GITHUB_WORKSPACE/release/mantic-maven-repository.zip" .
      - run: |
          scripts/action/source-digest >release/SOURCE-DIGEST
          cd release
          sha256sum mantic-* >SHA256SUMS
      - uses: actions/upload-artifact@v7
        with:
          name: release
          path: release

  draft:
    if: github.ref_type == 'tag'
    needs: [package, install]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: release
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}

# A tag such as v0.1.0 makes a draft release with the binaries and the VS Code extension.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  binary:
    strategy:
      matrix:
        include:
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
          - { os: macos-latest, target: aarch64-apple-darwin }
          # The oldest runner gives the binary that runs on the most systems.
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      # So that the program needs no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal --no-self-update
      - run: cargo +stable install --locked --path crates/cli --target "$TARGET" --root stage
      - name: Build a project with it
        run: |
          stage/bin/bscript init stage/trial
          stage/bin/bscript build stage/trial
      - name: Pack
        working-directory: stage/bin
        run: |
          cp ../../LICENSE ../../README.md .
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "../bscript-$TARGET.zip" ./*
          else
            tar -czf "../bscript-$TARGET.tar.gz" ./*
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: stage/bscript-*

  extension:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: .ci/vscode
      - uses: actions/upload-artifact@v4
        with:
          name: vscode
          path: editors/vscode/bscript.vsix

  publish:
    needs: [binary, extension]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum bscript* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}

name: Package and test

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  # The rust-version in Cargo.toml.
  RUSTUP_TOOLCHAIN: "1.94"
  GODOT_RELEASE: 4.6.3-stable

jobs:
  zip:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
      - name: Build
        run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
          cargo xtask package --all-platforms
      - uses: actions/upload-artifact@v4
        with:
          name: hammerite
          path: target/package/hammerite-*.zip
          if-no-files-found: error

  test:
    needs: zip
    strategy:
      fail-fast: false
      matrix:
        include:
          - runner: ubuntu-24.04
            download: linux.x86_64.zip
            program: "Godot_*_linux.x86_64"
          - runner: windows-2025
            download: win64.exe.zip
            program: "Godot_*_win64_console.exe"
          - runner: macos-15
            download: macos.universal.zip
            program: Godot
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v5
        with:
          name: hammerite
          path: target/package
      - name: Fetch Godot
        env:
          GH_TOKEN: ${{ github.token }}
          DOWNLOAD: Godot_v${{ env.GODOT_RELEASE }}_${{ matrix.download }}
          PROGRAM: ${{ matrix.program }}
        run: |
          gh release download "$GODOT_RELEASE" --repo godotengine/godot --pattern "$DOWNLOAD" --dir target
          unzip -q "target/$DOWNLOAD" -d target/godot
          echo "GODOT=$GITHUB_WORKSPACE/$(find target/godot -type f -name "$PROGRAM")" >> "$GITHUB_ENV"
      - name: Test the zip
        run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
          cargo xtask test --zip target/package/hammerite-*.zip \
            --pass game --pass godot-editor --pass rust --pass empty-project

# This workflow has been checked with actionlint, and has not yet run. See docs/release.md.
name: Test and release

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95.0"
  PYTHONUTF8: "1"

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, windows-2025, macos-15]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo test --locked --release

  build:
    strategy:
      matrix:
        include:
          - { system: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { system: ubuntu-24.04, target: aarch64-unknown-linux-gnu }
          - { system: ubuntu-24.04, target: x86_64-pc-windows-gnu }
          - { system: macos-15, target: aarch64-apple-darwin }
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with: { python-version: "3.11" }
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: release/dist.sh ${{ matrix.target }}
      - uses: actions/upload-artifact@v4
        with: { name: "dist-${{ matrix.target }}", path: target/dist }

  # What will be released is used on the system that it is for.
  try:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { system: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { system: windows-2025, target: x86_64-pc-windows-gnu }
          - { system: macos-15, target: aarch64-apple-darwin }
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with: { python-version: "3.11" }
      - uses: actions/download-artifact@v5
        with: { name: "dist-${{ matrix.target }}", path: dist }
      - name: Use the archive and the wheel
        run: |
          python -c 'import shutil, sys; shutil.unpack_archive(sys.argv[1], "unpacked")' dist/bpcast-*-${{ matrix.target }}.*
          python -m pip install dist/*.whl
          mkdir run && cd run
          ../release/try.sh ../unpacked/*/bpcast*
          python ../release/try_wheel.py | tr -d '\r' > results/wheel.txt
      - uses: actions/upload-artifact@v4
        with: { name: "results-${{ matrix.target }}", path: run/results }

  same-bytes:
    needs: try
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v5
        with: { pattern: results-* }
      - run: |
          for results in results-*; do
            diff --recursive --brief --exclude run.json results-x86_64-unknown-linux-gnu "$results"
          done

  release:
    if: github.ref_type == 'tag'
    needs: [test, same-bytes]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with: { pattern: dist-* }
      - name: Attach the archives and wheels, whose version must be the tag's
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          mv dist-*/bpcast-"${GITHUB_REF_NAME#v}"-* .
          cat dist-*/SHA256SUMS > SHA256SUMS
          sha256sum --check SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --notes "See CHANGELOG.md." bpcast-* SHA256SUMS

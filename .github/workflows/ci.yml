name: Test and package

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }} ${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

env:
  # Short, since Windows limits a path's length.
  CARGO_TARGET_DIR: ${{ github.workspace }}/target
  CARGO_INCREMENTAL: "0"

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2022, macos-14]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 150
    steps:
      - uses: actions/checkout@v4
      - uses: Swatinem/rust-cache@v2
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Lint and test everything
        if: runner.os == 'Linux'
        run: .ci/run
        env:
          # Ubuntu's Chromium is a snap, and the runner has this already.
          CHROMIUM: /usr/bin/google-chrome
      # The rest need nginx, or a driver that draws in software.
      - name: Test all that needs only the machine
        if: runner.os != 'Linux'
        run: ./x test --exclude game --exclude hud_bench --exclude ui_bevy -- --skip 'remote::' --skip 'streamer::'

  package:
    strategy:
      fail-fast: false
      matrix:
        # A binary runs on no Linux older than the one that built it.
        os: [ubuntu-22.04, windows-2022, macos-14]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 150
    steps:
      - uses: actions/checkout@v4
      - uses: Swatinem/rust-cache@v2
      - run: ./x package
      - name: Play a match from the archive
        run: |
          mkdir unpacked
          tar xzf dist/hulldown-*.tar.gz -C unpacked --strip-components 1
          unpacked/hulldown-headless play --duration 30 --record match.hdreplay --data-dir data
          unpacked/hulldown replay verify match.hdreplay --data-dir data
      - uses: actions/upload-artifact@v4
        with:
          name: hulldown-${{ runner.os }}
          path: dist/*.tar.gz
      # Parts are named by their hashes, so the three can be merged on one server.
      - uses: actions/upload-artifact@v4
        if: github.ref_type == 'tag'
        with:
          name: cdn-${{ runner.os }}
          path: dist/cdn

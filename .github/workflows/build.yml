name: Test and bundle

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-latest
    # A bundle needs a C library no older than its builder's, so it is built on the oldest supported system.
    container: debian:12
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - run: .ci/run
      - run: scripts/setup bundle && .venv/bin/python packaging/bundle.py
      - uses: actions/upload-artifact@v5
        with:
          name: logitcheck-Linux
          path: dist/*.tar.gz
          if-no-files-found: error

  others:
    strategy:
      fail-fast: false
      matrix:
        system: [macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install Pango from Homebrew
        if: runner.os == 'macOS'
        run: |
          brew install pango
          # The system strips DYLD_ variables between steps, but Python searches ~/lib unasked.
          ln -s "$(brew --prefix)/lib" ~/lib
      - name: Install Pango from MSYS2
        if: runner.os == 'Windows'
        run: |
          /c/msys64/usr/bin/bash -lc 'pacman -Sy --noconfirm mingw-w64-ucrt-x86_64-pango'
          # Without a screen, Qt on Windows finds no fonts by itself.
          echo "QT_QPA_FONTDIR=C:/Windows/Fonts" >>"$GITHUB_ENV"
      - run: python -m pip install --editable ".[test,bundle]"
      - run: python -m pytest --numprocesses auto
      - name: Hide Homebrew's libraries, so that the bundle is tried with its own
        if: runner.os == 'macOS'
        run: rm ~/lib
      - run: python packaging/bundle.py
      - uses: actions/upload-artifact@v5
        with:
          name: logitcheck-${{ runner.os }}
          path: |
            dist/*.tar.gz
            dist/*.zip
          if-no-files-found: error

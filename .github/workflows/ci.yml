name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    # Debian packages Chromium itself, where Ubuntu only has a snap, and trixie has Node 20.
    container: python:${{ matrix.python }}-trixie
    strategy:
      matrix:
        python: ["3.11", "3.14"]
    steps:
      - uses: actions/checkout@v7
      - run: bash .ci/run

# Checked with actionlint. It has not been run: see docs/systems.md.
name: Tests

on: [push, pull_request]

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    env:
      PYTHONUTF8: "1"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - name: Install a speech engine
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes espeak-ng
      - run: pip install --only-binary ":all:" -e ".[test]"
      - run: cardref demo --mute
      - run: pytest

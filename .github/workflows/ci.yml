name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: '17 5 * * 1'

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with: { fetch-depth: 0 }
      - uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: 17, cache: maven }
      - run: sudo apt-get update && sudo apt-get install -y --no-install-recommends wine wine64
      - run: CHROMIUM=$(command -v google-chrome) .ci/run

  # The README's two commands, from a fresh clone.
  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: 17, cache: maven }
      - run: ${{ runner.os == 'Windows' && '.\loopspec.cmd' || './loopspec' }} check
      - run: mvn -B verify

  # Fails when a new release of Node no longer does what the spec says.
  newest-node:
    if: github.event_name == 'schedule'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: 17, cache: maven }
      - run: ./loopspec check --strict --scenarios 25000 --runtime "$(scripts/fetch-node latest)"

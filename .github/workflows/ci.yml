name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - { postgres: "15", python: "3.11" }
          - { postgres: "18", python: "3.13" }
    env:
      # The runner has a Docker engine, so the tests start this image through testcontainers.
      CLUCKWORK_TEST_POSTGRES_IMAGE: postgres:${{ matrix.postgres }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: constraints.txt
      # The runner's own Google Chrome serves the browser tests.
      - run: sudo apt-get update && sudo apt-get install --yes pgbouncer wrk
      - run: make check
      - run: make test-all ARGS="-n 2 --dist loadfile"
      - run: make mutants ARGS="--jobs 2"
        if: matrix.postgres == '18'

  image:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    env:
      POSTGRES_PASSWORD: only-for-this-run
    steps:
      - uses: actions/checkout@v5
      - run: docker compose up --build --wait
      - run: docker compose exec -T cluckwork cluckwork backup books.dump

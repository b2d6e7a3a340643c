#!/usr/bin/env bash
# Plant each fault of tools/mutants/ in a scratch copy, and see its test fail. Try --help.
set -euo pipefail
cd "$(dirname "$0")/.."
exec .venv/bin/python tools/mutation_check.py "$@"

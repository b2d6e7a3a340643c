# Needs only Python 3.11 or newer. Pass options with ARGS, as in `make demo ARGS="--port 9000"`.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: help demo test test-all check mutants bench evals

help: ## List these targets
	@sed -n 's/^\([a-z-]*\):.*## /\1 - /p' Makefile

demo: .venv/with-app ## Serve a sample farm
	$(BIN)/cluckwork demo $(ARGS)

test: .venv/with-dev ## Run the tests that need no program installed
	$(BIN)/pytest -m "not installed" $(ARGS)
	@echo "make test-all adds the tests that drive Chromium, PgBouncer, wrk and real assistants."

test-all: .venv/with-dev ## Run every test; needs Chromium, PgBouncer, wrk and unshare
	$(BIN)/pytest $(ARGS)

check: .venv/with-dev ## Lint, types, imports, generated docs and translations
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/cluckwork docs --check
	$(BIN)/python -m tools.translations check

mutants: .venv/with-dev ## Plant known faults, and see the tests catch each
	tools/mutation-check.sh $(ARGS)

bench: .venv/with-bench ## Run the benchmarks
	$(BIN)/python -m benchmarks $(ARGS)

evals: .venv/with-dev ## Put farm requests to a model, and score the books
	$(BIN)/python -m evals $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Cluckwork needs Python 3.11 or newer. Name one, as in: make demo PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/with-dev: EXTRAS := [dev]
.venv/with-bench: EXTRAS := [dev,bench]
.venv/with-app .venv/with-dev .venv/with-bench: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".$(EXTRAS)"
	@touch $@

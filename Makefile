PYTHON ?= python3
BIN := .venv/bin

.PHONY: run setup test lint

run: .venv/runtime.stamp
	$(BIN)/python -m core app

setup: .venv/tests.stamp

test: lint
	$(BIN)/python -m pytest

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/runtime.stamp: requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "promptsway needs Python 3.11 or later. Name one: make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install -r requirements.txt
	touch $@

.venv/tests.stamp: .venv/runtime.stamp tests/requirements.txt
	$(BIN)/pip install -r tests/requirements.txt
	touch $@

PYTHON ?= python3
BIN := .venv/bin
# One thread for each of the two workers, or torch's threads would wait for one another.
ON_TWO_CORES := OMP_NUM_THREADS=1 $(BIN)/python -m pytest -q -n 2 --dist loadfile

.PHONY: run setup test quick lint bench demo

run: .venv/runtime.stamp
	$(BIN)/python -m core app

setup: .venv/tests.stamp

test: setup
	@$(BIN)/python -m tests.browser.chromium
	$(MAKE) lint
	$(ON_TWO_CORES)

# For everyday work: no browser, no real model, and no download.
quick: setup
	$(BIN)/ruff check .
	$(ON_TWO_CORES) -m "not slow" --ignore tests/models --ignore tests/browser

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: setup
	$(BIN)/pip install -r requirements.txt -r tests/benchmarks/requirements.txt
	for name in engine whole_audit system_prompt exactness adapter endpoint ranking ranking_size reading flips marking refusals gpu; do $(BIN)/python -m tests.benchmarks.$$name || exit; done
	$(BIN)/python -m pytest -sq tests/benchmarks/first_run.py tests/benchmarks/large_run.py tests/benchmarks/many_samples.py

# Records the run that an empty workspace shows, and the rates that New run falls back on.
demo: .venv/runtime.stamp
	$(BIN)/python -m tests.benchmarks.record_demo

.venv/runtime.stamp: requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "promptsway needs Python 3.11 or later. Name one: make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install -r requirements.txt
	touch $@

.venv/tests.stamp: .venv/runtime.stamp tests/requirements.txt
	$(BIN)/pip install -r tests/requirements.txt
	touch $@

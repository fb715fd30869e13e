PYTHON ?= python3
BIN := .venv/bin

.PHONY: train test test-slow lint install benchmark

train: install
	$(BIN)/python train.py model=impRL data=alias

test: install
	$(BIN)/pytest -n 2

test-slow: install
	$(BIN)/pytest -n 2 -m slow

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

benchmark: install
	set -e; for name in speed simulation planning reading demos reports time_to_level; do \
		echo "== $$name"; $(BIN)/python benchmarks/$$name.py; done

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(0 if (3, 11) <= sys.version_info < (3, 14) else "qraq needs Python 3.11 to 3.13; try make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@

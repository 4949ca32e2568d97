PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test integration lint template platforms

demo: .venv/installed
	$(BIN)/grader demo

test: .venv/installed-dev
	$(BIN)/pytest -q -n auto --dist worksteal

integration: .venv/installed-dev
	$(BIN)/pytest -q -n auto tests/integration

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

template: .venv/installed
	$(BIN)/grader template

platforms: .venv/installed-dev
	$(BIN)/python -m benchmarks.platforms

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

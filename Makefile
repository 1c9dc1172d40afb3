PYTHON ?= python3
BIN := .venv/bin
PACKAGES := app champions engine tasks
# A strict editable install links each file, so it is repeated when a folder gains or loses one.
FOLDERS := $(shell find $(PACKAGES) -type d -not -name __pycache__)
ENGINE := $(shell find engine -name '*.py')

.PHONY: run test lint setup

run: setup
	$(BIN)/memgp

test: setup
	$(BIN)/pytest -q -n 2 --dist worksteal

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

setup: .venv/compiled

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml $(FOLDERS) | $(BIN)/python
	@echo "Installing memgp into .venv ..."
	$(BIN)/pip install -q --disable-pip-version-check -e '.[dev]' --config-settings editable_mode=strict
	touch $@

.venv/compiled: .venv/installed $(ENGINE)
	@echo "Compiling the executor ..."
	$(BIN)/python -c 'from memgp.champions import train; from memgp.tasks import Recall; train(Recall())'
	touch $@

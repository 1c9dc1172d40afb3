PYTHON ?= python3
BIN := .venv/bin
PACKAGES := app champions engine tasks
# A strict editable install links each file, so it is repeated when a folder gains or loses one.
FOLDERS := $(shell find $(PACKAGES) -type d -not -name __pycache__)
ENGINE := $(shell find engine -name '*.py')
TRAINING := from memgp.champions import train; from memgp.tasks import make_task
OLDEST := .venv-oldest
QUICK := tests/tasks tests/contracts/test_every_executor.py tests/engine/memories tests/engine/rules
QUICK += tests/champions/test_rule_programs.py tests/app/cli/test_examples_cli.py

.PHONY: run test quick lint oldest setup

run: setup
	$(BIN)/memgp

# Left to the tests, each worker would compile every kernel. Three share two cores, as the app's tests often wait.
test: .venv/installed
	$(MAKE) --no-print-directory -j 2 .venv/compiled-choosing .venv/compiled-linear
	$(BIN)/pytest -q -n 3 --dist worksteal

# For work in progress: the rules and their executors, the tasks and the contracts, without the slow searches.
quick: .venv/installed
	$(MAKE) --no-print-directory -j 2 .venv/compiled-choosing .venv/compiled-linear
	$(BIN)/pytest -q -n 2 --dist worksteal $(QUICK)

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The tests, on the oldest version of each library that pyproject.toml allows. TESTS may name some of them.
oldest: $(OLDEST)/installed
	NUMBA_CACHE_DIR=$(abspath $(OLDEST))/kernels $(OLDEST)/bin/pytest -q $(or $(TESTS),-n 3 --dist worksteal)

setup: .venv/compiled

# The pip that comes with Python 3.11 takes nearly twice as long to install the libraries.
$(BIN)/python:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q --disable-pip-version-check --upgrade pip

# pip would compile the libraries' own tests too, and on one core. Like pip, we pass over a file that does not compile.
.venv/installed: pyproject.toml $(FOLDERS) | $(BIN)/python
	@echo "Installing memgp into .venv ..."
	$(BIN)/pip install -q --disable-pip-version-check --no-compile -e '.[dev]' --config-settings editable_mode=strict
	$(BIN)/python -W ignore -m compileall -qq -j 0 -x /tests/ .venv/lib build || true
	touch $@

.venv/compiled: .venv/installed $(ENGINE)
	@echo "Compiling the executor ..."
	$(BIN)/python -c '$(TRAINING); train(make_task("recall")); train(make_task("copy"))'
	touch $@

.venv/compiled-linear: .venv/compiled
	$(BIN)/python -c '$(TRAINING); train(make_task("parity"), generations=2); train(make_task("sunspots"), generations=2)'
	touch $@

.venv/compiled-choosing: .venv/installed $(ENGINE)
	$(BIN)/python -c '$(TRAINING); train(make_task("reverse-string", length=5), generations=2)'
	touch $@

# The tools of the tests have no bounds, so they come second, at their newest.
$(OLDEST)/installed: pyproject.toml $(FOLDERS)
	$(PYTHON) -m venv --clear $(OLDEST)
	$(OLDEST)/bin/pip install -q --disable-pip-version-check uv
	$(OLDEST)/bin/uv pip install -q --python $(OLDEST) --resolution lowest-direct -r pyproject.toml --extra cluster --extra gym
	$(OLDEST)/bin/uv pip install -q --python $(OLDEST) -e '.[dev]' --config-settings editable_mode=strict
	touch $@

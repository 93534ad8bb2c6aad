# `make lab` and `make test` need only Python 3.11+ and make.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# The notebooks' kernel is whichever `python` comes first.
export PATH := $(abspath $(BIN)):$(PATH)

.PHONY: lab test tour lint bench lessons

lab: $(VENV)/has-present
	$(BIN)/gdviz lab my-lessons $(LAB_OPTIONS)

test: $(VENV)/has-present $(VENV)/has-lite $(VENV)/has-test
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --nbval --nbval-current-env --nbval-cell-timeout=120 -n 2 --dist loadfile --no-loadscope-reorder -m "not tour"

tour: $(VENV)/has-present $(VENV)/has-test
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest tests/browser -n 2 --dist loadfile -m tour

lint: $(VENV)/has-lite $(VENV)/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	cd scripts/js && npm install --no-audit --no-fund --silent && npm run --silent lint

bench: $(VENV)/has-present $(VENV)/has-lite $(VENV)/has-bench
	$(BIN)/python -m benchmarks $(ONLY)

lessons: $(VENV)/has-present
	$(BIN)/python scripts/refresh_lessons.py

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "gdviz needs Python 3.11 or newer. Try: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV) || { rm -f $@; exit 1; }

# JupyterLab's extension is copied, even by an editable install.
$(VENV)/has-%: pyproject.toml $(wildcard gdviz/course/labextension/static/*) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	@touch $@

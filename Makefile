PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: report test lint wheel lowest bench lab docs workbench test-workbench lint-workbench

report: $(VENV)/.run
	$(BIN)/stealth-odds report -o build/report

test: $(VENV)/.d20
	$(BIN)/python -m pytest -n auto

lint: $(VENV)/.test $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Builds the wheel, and proves that it works outside the checkout.
wheel: $(VENV)/.run
	set -e; away=$$(mktemp -d); trap 'rm -rf "$$away"' EXIT; \
	$(BIN)/python -m pip wheel --quiet --no-deps --wheel-dir "$$away" .; \
	PYTHON="$(abspath $(BIN))/python" bash .ci/installed "$$away"/*.whl

# Runs the tests on the lowest version that pyproject.toml allows of each dependency.
lowest:
	$(PYTHON) -m venv build/lowest
	grep -oE '[a-z0-9-]+>=[0-9.]+' pyproject.toml | sed 's/>=/==/' > build/lowest/floors.txt
	build/lowest/bin/python -m pip install --quiet --constraint build/lowest/floors.txt --editable '.[test]'
	build/lowest/bin/python -m pytest -n auto

# Rewrites what is generated: the games' tables, the kept report and the notebooks' outputs.
docs: $(VENV)/.test
	$(BIN)/python -m docs.tables
	$(BIN)/stealth-odds report -o reports/comparison --format markdown
	$(BIN)/jupyter nbconvert --to notebook --execute --inplace notebooks/*.ipynb \
		--ExecutePreprocessor.record_timing=False --ExecutePreprocessor.store_widget_state=False

bench: $(VENV)/.test build/workbench
	$(BIN)/python -m benchmarks

# Serves the whole clone, so that the notebooks' links to the docs open.
lab: $(VENV)/.notebook
	$(BIN)/jupyter lab --LabApp.default_url=/lab/tree/notebooks

# The workbench is all that needs Node.
workbench: build/workbench
	$(PYTHON) -m http.server --bind 127.0.0.1 --directory build/workbench 8000

test-workbench: $(VENV)/.test build/workbench
	node workbench/scripts/run-python.mjs workbench/tests/reference_cases.py
	node workbench/scripts/run-python.mjs workbench/tests/every_start.py
	$(BIN)/python -m pytest workbench/tests

lint-workbench: workbench/node_modules
	cd workbench && npm run --silent lint

WORKBENCH_SOURCES = $(shell find stealth_odds workbench/src workbench/scripts -type f -not -name '*.pyc')
build/workbench: workbench/node_modules build/pyodide-packages workbench/index.html workbench/vite.config.ts $(WORKBENCH_SOURCES)
	cd workbench && npm run --silent build
	touch $@

workbench/node_modules: workbench/package-lock.json
	cd workbench && npm ci --silent
	touch $@

build/pyodide-packages: workbench/requirements.txt
	rm -rf $@
	$(PYTHON) -m pip install --quiet --target $@ --requirement $< --no-deps --no-compile --only-binary :all: \
		--platform pyemscripten_2026_0_wasm32 --python-version 3.14 --ignore-requires-python

$(VENV)/.run: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.test $(VENV)/.lint $(VENV)/.notebook: $(VENV)/.%: $(VENV)/.run
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	touch $@

# Avrae's dice roller, a test oracle. It asks for an old copy of lark, which would overwrite ours.
$(VENV)/.d20: $(VENV)/.test
	$(BIN)/python -m pip install --quiet --no-deps 'd20==1.1.2'
	touch $@

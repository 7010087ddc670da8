PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin

PORT ?= 8000
FRONT_END := web/node_modules/.installed
HAS_NPM := $(shell command -v npm)

.PHONY: demo test site web bench mutate format clean

# The first command declines, which is exit status 1. Anything else fails the demo.
demo: $(VENV)/.runtime
	$(BIN)/akash-sim bid sdl_examples/a100-40gi.yaml provider_examples/ram-token-missing.yaml; test $$? -eq 1
	@echo
	$(BIN)/akash-sim bid sdl_examples/a100-40gi.yaml provider_examples/ram-token-fixed.yaml

test: $(VENV)/.dev $(if $(HAS_NPM),$(FRONT_END))
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(if $(HAS_NPM),npm --prefix web run --silent check,@echo "SKIPPED the front end's checks: they need npm")
	$(BIN)/pytest -q -rs --numprocesses auto

# MARKET=FILE names a snapshot, in place of the invented market.
site: $(VENV)/.runtime $(FRONT_END)
	$(BIN)/python web/build.py $(MARKET)

web: site
	$(BIN)/python -m http.server --bind 127.0.0.1 --directory web/dist $(PORT)

bench: $(VENV)/.dev $(FRONT_END)
	$(BIN)/python benchmarks/speed.py $(SDLS)
	$(BIN)/python benchmarks/replicas.py
	$(BIN)/python benchmarks/inputs.py
	$(BIN)/python benchmarks/logs.py
	$(BIN)/python benchmarks/market.py
	$(BIN)/python benchmarks/watch.py
	$(BIN)/python benchmarks/page.py

mutate: $(VENV)/.dev
	$(BIN)/python -m pip install --quiet "mutmut>=3.10,<4"
	$(BIN)/python fuzz/mutants.py

format: $(VENV)/.dev
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .
	$(if $(wildcard $(FRONT_END)),npm --prefix web run --silent format)

clean:
	rm -rf $(VENV) web/node_modules web/dist

$(FRONT_END): web/package.json
	cd web && npm install --ignore-scripts --loglevel=error
	touch $@

$(VENV)/.runtime: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.dev: $(VENV)/.runtime
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@

PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin

.PHONY: demo test bench mutate format clean

# The first command declines, which is exit status 1. Anything else fails the demo.
demo: $(VENV)/.runtime
	$(BIN)/akash-sim bid sdl_examples/a100-40gi.yaml provider_examples/ram-token-missing.yaml; test $$? -eq 1
	@echo
	$(BIN)/akash-sim bid sdl_examples/a100-40gi.yaml provider_examples/ram-token-fixed.yaml

test: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -q -rs --numprocesses auto

bench: $(VENV)/.dev
	$(BIN)/python benchmarks/speed.py $(SDLS)
	$(BIN)/python benchmarks/replicas.py
	$(BIN)/python benchmarks/inputs.py
	$(BIN)/python benchmarks/logs.py
	$(BIN)/python benchmarks/market.py
	$(BIN)/python benchmarks/watch.py

mutate: $(VENV)/.dev
	$(BIN)/python -m pip install --quiet "mutmut>=3.10,<4"
	$(BIN)/python fuzz/mutants.py

format: $(VENV)/.dev
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .

clean:
	rm -rf $(VENV)

$(VENV)/.runtime: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.dev: $(VENV)/.runtime
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@

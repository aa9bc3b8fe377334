PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint ui benchmark

run: .venv/.requirements
	$(BIN)/python run.py $(or $(ARGS),-m model.gamma=0.1$(COMMA)0.5 anneal=linear)

test: lint
	$(BIN)/python -m pytest -q -n 2 --dist worksteal

lint: .venv/.requirements-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

ui: .venv/.requirements
	$(BIN)/python run.py --ui

benchmark: .venv/.requirements
	$(BIN)/python -m benchmarks $(ARGS)

COMMA := ,

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.%: %.txt requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r $<
	touch $@

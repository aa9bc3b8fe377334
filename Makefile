PYTHON ?= python3
BIN := .venv/bin
PIP_INSTALL := $(BIN)/python -m pip install --disable-pip-version-check
# uv takes seconds where pip takes minutes. pip knows the user's mirror, so it is the way out.
install = ($(PIP_INSTALL) --quiet 'uv>=0.13,<0.14' \
	&& $(BIN)/uv pip install --system-certs --python $(BIN)/python -r $(1)) || $(PIP_INSTALL) -r $(1)

.PHONY: run test lint ui benchmark

run: .venv/.requirements
	$(BIN)/python run.py $(or $(ARGS),-m model.gamma=0.1$(COMMA)0.5 anneal=linear)

# The tests start many processes, and each would compile MLflow's sources anew.
test: lint
	PYTHONDONTWRITEBYTECODE= $(BIN)/python -m pytest -q -n 2 --dist worksteal $(ARGS)

lint: .venv/.requirements-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

ui: .venv/.requirements
	$(BIN)/python run.py --ui

benchmark: .venv/.requirements
	$(call install,benchmarks/requirements.txt)
	$(BIN)/python -m benchmarks $(ARGS)

COMMA := ,

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.requirements: requirements.txt | $(BIN)/python
	$(call install,$<)
	touch $@

.venv/.requirements-dev: requirements-dev.txt requirements.txt | $(BIN)/python
	$(call install,$<)
	touch $@

PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test bench

run: .venv/.base
	@$(BIN)/python client.py

test: .venv/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/pytest -n 2 --dist worksteal --cov

# `semantic` is left out, as its peer needs PyTorch. docs/benchmarks.md says how to run it.
BENCHMARKS := peers disguises inbox imap server sheets audit labelling api \
	interfaces assignments generator pages cluster

bench: .venv/.bench
	for name in $(BENCHMARKS); do $(BIN)/python -m benchmarks.$$name || exit; done

.venv/.base: setup.cfg
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/.test .venv/.bench: .venv/.%: .venv/.base
	$(BIN)/pip install --quiet --editable ".[$*]"
	@touch $@

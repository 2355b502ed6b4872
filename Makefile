PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/python -m pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

# Python compiles only the modules that are imported, and those once. Tests start hundreds of processes.
export PIP_COMPILE := 0
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-quick check keywords gpu-check

run: .venv/compiled
	$(BIN)/mdw app

test: .venv/compiled
	$(PYTEST)

test-quick: .venv/compiled
	$(PYTEST) -m "not browser"

# Idle threads of the numerical libraries would spin on the cores that the workers need.
test test-quick: export OMP_NUM_THREADS := 1
test test-quick: export OPENBLAS_NUM_THREADS := 1

check: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

keywords: .venv/installed
	$(BIN)/python -m mdw.api.write_keywords

# On a machine with a CUDA card: the tests that are skipped elsewhere, then tables for the docs.
gpu-check: .venv/installed
	$(BIN)/python -c "import sys, torch; sys.exit(0 if torch.cuda.is_available() else 'torch finds no CUDA card.')"
	$(BIN)/python -m pytest tests/engines/test_devices.py tests/engines/test_replay.py
	$(BIN)/python -m benchmarks.gpu
	$(BIN)/python -m benchmarks.whole_run --device cuda --sets NCI1 --budget 10

.venv/compiled: .venv/installed $(wildcard mdw/engines/compiled/kernels/*.py)
	@echo "Compiling the engine. That happens once, and can take half a minute."
	$(BIN)/python -c "from mdw.engines.compiled.cache import compile_now; compile_now()"
	touch $@

# torch goes first and alone, so that nothing else chooses its version.
.venv/installed: requirements.txt pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install "$$(grep '^torch==' requirements.txt)"
	$(BIN)/pip install -r requirements.txt
	touch $@

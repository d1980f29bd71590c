PYTHON ?= python3
BIN := .venv/bin
RUNNABLE := .venv/.runnable
INSTALLED := .venv/.installed
OLDEST := .venv/oldest
RLLIB := .venv/rllib
PYTEST := $(BIN)/python -m pytest -n auto --maxprocesses 4 --dist loadgroup
WITHOUT_EXTRAS := --ignore tests/cluster --ignore tests/rllib --ignore tests/language
# Each `make run` gets its own folder, since training never overwrites a run.
RUN := runs/$(shell date +%Y%m%d-%H%M%S)

.PHONY: install run test test-quick test-slow test-bounds test-oldest test-wheel test-cluster test-rllib test-language lint

install: $(INSTALLED)

$(RUNNABLE): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable .
	$(BIN)/python -m compileall -q udom_env agents  # pip does this for a wheel only
	touch $@

$(INSTALLED): $(RUNNABLE)
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@

run: $(RUNNABLE)
	$(BIN)/python train.py --out $(RUN)
	$(BIN)/python evaluate.py --agent random reckless cautious threshold $(RUN) optimal

test: $(INSTALLED)
	$(PYTEST) $(WITHOUT_EXTRAS) -m "not slow"

# For everyday work: files, dice and Delve's rules, with nothing trained, probed or benchmarked.
test-quick: $(INSTALLED)
	$(PYTEST) tests/delve tests/dice tests/duel tests/files tests/hero tests/importing -m "not slow"

test-slow: $(INSTALLED)
	$(PYTEST) $(WITHOUT_EXTRAS) -m slow

# Compiled code otherwise reads and writes past an array's end in silence. This compiles every game again.
test-bounds: $(INSTALLED)
	NUMBA_BOUNDSCHECK=1 $(PYTEST) tests/*/test_properties.py tests/envs

# The oldest Gymnasium that pyproject.toml allows, kept apart from the one in .venv.
$(OLDEST)/.installed: Makefile $(INSTALLED)
	rm -rf $(OLDEST)
	$(BIN)/python -m pip install --quiet --no-deps --target $(OLDEST) gymnasium==1.2.2
	touch $@

test-oldest: $(OLDEST)/.installed
	PYTHONPATH=$(abspath $(OLDEST)) $(BIN)/python -m pytest -n auto --maxprocesses 4 tests/envs

# The wheel, outside the checkout, with each dependency at its lower bound.
test-wheel:
	PYTHON=$(PYTHON) tests/wheel/smoke.sh

# Through Inspect, TRL and transformers themselves, with models that are made on the spot.
test-language: $(INSTALLED)
	$(BIN)/python -m pytest tests/language

# This and the next start Ray, in a network namespace that has only loopback. They need Linux.
test-cluster: $(INSTALLED)
	$(BIN)/python -m pytest tests/cluster

# What the rllib extra adds to .venv. It is kept apart, since RLlib pins an older Gymnasium.
$(RLLIB)/.installed: Makefile $(INSTALLED)
	rm -rf $(RLLIB)
	$(BIN)/python -m pip install --quiet --no-deps --target $(RLLIB) \
		gymnasium==1.2.2 dm-tree lz4 ormsgpack pandas pyarrow tensorboardX wrapt
	touch $@

test-rllib: $(RLLIB)/.installed
	PYTHONPATH=$(abspath $(RLLIB)) $(BIN)/python -m pytest tests/rllib

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

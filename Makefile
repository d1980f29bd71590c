PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
OLDEST := .venv/oldest
# Each `make run` gets its own folder, since training never overwrites a run.
RUN := runs/$(shell date +%Y%m%d-%H%M%S)

.PHONY: install run test test-oldest lint

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@

run: $(INSTALLED)
	$(BIN)/python train.py --out $(RUN)
	$(BIN)/python evaluate.py --agent random reckless cautious threshold $(RUN) optimal

test: $(INSTALLED)
	$(BIN)/python -m pytest

# The oldest Gymnasium that pyproject.toml allows, kept apart from the one in .venv.
$(OLDEST)/.installed: Makefile $(INSTALLED)
	rm -rf $(OLDEST)
	$(BIN)/python -m pip install --quiet --no-deps --target $(OLDEST) gymnasium==1.2.2
	touch $@

test-oldest: $(OLDEST)/.installed
	PYTHONPATH=$(abspath $(OLDEST)) $(BIN)/python -m pytest tests/envs

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

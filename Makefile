PYTHON ?= python3
BIN := .venv/bin
# Set TORCH=cpu to take PyTorch's CPU build: PyPI's Linux build carries 3 GB of CUDA libraries.
TORCH ?=

.PHONY: install demo test lint lock weights accuracy bench

install: .venv/installed

.venv/installed: pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip install --python $(BIN)/python $(if $(TORCH),--torch-backend $(TORCH)) \
		--compile-bytecode --constraints requirements.lock --editable '.[dev]'
	touch $@

demo: install
	$(BIN)/gradestream demo

test: install
	$(BIN)/pytest

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# DATA is a folder of the public corpora; docs/accuracy.md gives its layout.
weights: install
	$(BIN)/gradestream train $(DATA)/semeval $(DATA)/saf-en $(DATA)/mind-ca \
		--profile accurate --guard --out models/live/trained

accuracy: install
	$(BIN)/python -m benchmarks.accuracy $(DATA)

bench: install
	$(BIN)/python -m benchmarks.speed $(DATA)
	$(BIN)/python -m benchmarks.scale $(DATA)

include $(wildcard */*.mk)

lock:
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--extra dev pyproject.toml --output-file requirements.lock

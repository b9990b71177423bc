PYTHON ?= python3
BIN := .venv/bin
.PHONY: demo test lint card

demo: .venv/ready
	$(BIN)/snli-augmented build --config demo --output demo

test: .venv/ready
	$(BIN)/pytest

lint: .venv/ready
	$(BIN)/ruff check . && $(BIN)/ruff format --check . && $(BIN)/mypy

card: .venv/ready
	$(BIN)/python -c 'from snli_augmented.building.card import render_card; print(render_card(), end="")' > dataset_card.md

# torch goes in first, at the version that the tests are run with.
.venv/ready: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet torch==2.13.0
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

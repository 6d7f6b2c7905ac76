PYTHON ?= python3
BIN := .venv/bin
LOWEST ?= .venv/lowest
TESTS ?= -n 2 --dist worksteal

.PHONY: run test test-postgres test-lowest fuzz fuzz-api faults tournament bench score talk lint schemas fixtures docs pictures lock

run: .venv/.run
	@$(BIN)/pbem serve

test: .venv/.dev
	$(BIN)/pytest -n 2 --dist worksteal

fuzz: .venv/.dev
	nice $(BIN)/python -m tools.fuzz

test-postgres: .venv/.dev
	$(BIN)/pytest -n 2 --dist worksteal --postgres tests/storage tests/service tests/mail tests/web

# Each dependency at the lowest version that pyproject.toml allows, in an environment of its own.
test-lowest:
	$(PYTHON) -m venv --clear $(LOWEST)
	$(PYTHON) tools/lowest.py > $(LOWEST)/requirements.txt
	$(LOWEST)/bin/pip install --quiet --disable-pip-version-check --requirement $(LOWEST)/requirements.txt --editable . --editable examples/treasure
	$(LOWEST)/bin/pytest $(TESTS)

fuzz-api: .venv/.dev
	nice $(BIN)/python -m tools.fuzz_api

faults: .venv/.dev
	$(BIN)/python -m tools.faults

tournament: .venv/.dev
	$(BIN)/python -m tools.tournament

bench: .venv/.dev
	$(BIN)/python -m tools.benchmarks.speed

score: .venv/.dev
	$(BIN)/python -m tools.benchmarks.replies $(FILE)

talk: .venv/.dev
	$(BIN)/python -m tools.talk

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

schemas: .venv/.run
	rm -rf schemas/*/
	$(BIN)/pbem schemas schemas

fixtures: .venv/.dev
	$(BIN)/python -m tools.make_fixtures

docs: .venv/.run
	$(BIN)/python -c 'from pbem.games.warlords import Warlords; from pbem.games.warlords.reports import reference; print(reference.markdown(Warlords().catalog()), end="")' > docs/games/warlords-cards.md
	$(BIN)/python -c 'from pbem.games.warleader.reports import units_page; print(units_page.markdown(), end="")' > docs/games/warleader-units.md
	$(BIN)/python -c 'from pbem.games.lshtg.model import figures; from pbem.games.lshtg.reports import reference; print(reference.markdown(figures.tables()), end="")' > docs/games/lshtg-units.md

pictures: .venv/.run
	$(BIN)/python docs/pictures/draw.py

# Resolved in a fresh environment, so the lock holds only what pyproject.toml asks for.
lock:
	$(PYTHON) -m venv --clear .venv/lock
	.venv/lock/bin/pip install --quiet --editable '.[dev]'
	.venv/lock/bin/pip freeze --exclude-editable > requirements.lock
	rm -r .venv/lock

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "pbem needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml requirements.lock | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint requirements.lock --editable .
	@touch $@

.venv/.dev: pyproject.toml requirements.lock | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint requirements.lock --editable '.[dev]' --editable examples/treasure
	@touch $@ .venv/.run
